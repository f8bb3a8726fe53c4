"""The full-screen review of duplicates."""
