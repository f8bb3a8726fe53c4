"""Search, annotations and events."""
