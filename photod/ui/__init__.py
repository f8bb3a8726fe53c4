"""What users see: listings, the report, the review screen, pictures in the terminal."""
