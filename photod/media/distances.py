"""Capture places and times as quantities."""

from datetime import datetime
from math import asin, cos, radians, sin, sqrt

EARTH_KM = 6371

type Position = tuple[float, float]  # latitude and longitude, in signed degrees


def km_between(*degrees: float) -> float:
    """Takes the latitude and longitude of one place, then of the other."""
    lat, lon, other_lat, other_lon = map(radians, degrees)
    haversine = sin((lat - other_lat) / 2) ** 2 + cos(lat) * cos(other_lat) * sin((lon - other_lon) / 2) ** 2
    return 2 * EARTH_KM * asin(min(1, sqrt(haversine)))


def clock_seconds(moment: str) -> float:
    """An ISO time as seconds on its own clock, whatever its zone."""
    return (datetime.fromisoformat(moment).replace(tzinfo=None) - datetime(1970, 1, 1)).total_seconds()
