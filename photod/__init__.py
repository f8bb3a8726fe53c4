"""A daemon that orients, tags and de-duplicates a household's photos."""
