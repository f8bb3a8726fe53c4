"""Arithmetic on EXIF orientations."""

_QUARTER_TURNS = ((1, 6, 3, 8), (2, 7, 4, 5))  # clockwise: plain, then mirrored


def turned_orientation(orientation: int | None, degrees: int) -> int:
    """Follow an orientation by a clockwise turn."""
    cycle = next(cycle for cycle in _QUARTER_TURNS if (orientation or 1) in cycle)
    return cycle[(cycle.index(orientation or 1) + degrees // 90) % 4]
