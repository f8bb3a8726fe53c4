"""Tags that users teach by example: Jaimes's Visual Apprentice (2003, chapter 4) on stored features.

Applying a taught tag (`rules`) needs NumPy alone. `whole` learns one from whole photos, and `boxed` from boxes.
"""
