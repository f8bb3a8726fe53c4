"""What capture time and place say about two shots."""

from datetime import datetime

from photod.duplicates.compared_picture import ComparedPicture
from photod.media.distances import km_between

RETAKE_SECONDS = 2 * 3600  # over an hour, so that a clock put forward between two shots rules nothing out
RETAKE_METRES = 2000  # a camera's first fix after waking can be a kilometre off


def seconds_apart(a: ComparedPicture, b: ComparedPicture) -> float | None:
    """None unless both times are trusted and come from one clock."""
    first, second = a.metadata.taken_at, b.metadata.taken_at
    if not (first and second and a.clock_trusted and b.clock_trusted) or a.metadata.camera != b.metadata.camera:
        return None
    times = [datetime.fromisoformat(time) for time in (first, second)]
    if any(time.hour == time.minute == time.second == 0 for time in times):
        return None  # a date that someone typed for a scan, or a clock that was never started
    if not all(time.tzinfo for time in times):
        times = [time.replace(tzinfo=None) for time in times]
    # An editor may drop the fraction of a second, which does not make another moment of it.
    if not ("." in first and "." in second):
        times = [time.replace(microsecond=0) for time in times]
    return abs((times[0] - times[1]).total_seconds())


def metres_apart(a: ComparedPicture, b: ComparedPicture) -> float | None:
    first, second = a.metadata, b.metadata
    if first.lat is None or first.lon is None or second.lat is None or second.lon is None:
        return None
    return 1000 * km_between(first.lat, first.lon, second.lat, second.lon)


def far_apart(a: ComparedPicture, b: ComparedPicture) -> bool:
    """Too distant in time or place to be retakes. They may still be copies: dates and places get corrected."""
    return (seconds_apart(a, b) or 0) > RETAKE_SECONDS or (metres_apart(a, b) or 0) > RETAKE_METRES
