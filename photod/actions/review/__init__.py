"""Going through the groups of duplicates: the state and the safeguards that every front end shares."""
