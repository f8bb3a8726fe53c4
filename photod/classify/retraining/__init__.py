"""Updating heads from corrections, without the photos that they were trained on (Vailaya, section 6.2)."""
