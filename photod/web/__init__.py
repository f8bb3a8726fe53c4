"""`photod browse`: pages over the Library. They parse, call and show, and hold no rule of their own."""
