"""Pixels to a Description, by the network or by Vailaya's hand-made features."""
