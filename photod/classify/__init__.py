"""Orientation, scene tags and regions: the heads, and how they are trained."""
