"""Copies, edits and retakes (Jaimes, chapter 5): finding candidates, judging pairs, forming groups."""
