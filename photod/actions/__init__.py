"""Trash, rotate, export and undo: the only code that writes to users' files."""
