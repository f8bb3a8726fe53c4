"""What their metadata says about two pictures: capture time, place and kind of file."""

from datetime import datetime

from photod.duplicates.compared_picture import ComparedPicture
from photod.media.distances import km_between

SITTING_SECONDS = 600  # times that differ by less are two exposures; more may be a corrected clock
SAME_LENGTH_SECONDS = 0.3  # encoding a video again pads its sound by a few blocks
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


def two_exposures(a: ComparedPicture, b: ComparedPicture) -> bool:
    """Tell whether the times show that the shutter fired twice."""
    return 0 < (seconds_apart(a, b) or 0) <= SITTING_SECONDS


def dated_apart(a: ComparedPicture, b: ComparedPicture) -> bool:
    """Tell whether both have capture times that differ. A copy or an edit has the same time or none, as a rule."""
    first, second = a.metadata.taken_at, b.metadata.taken_at
    return bool(first and second and first[:19] != second[:19])


def can_stand_in(a: ComparedPicture, b: ComparedPicture) -> bool:
    """Tell whether one could take the other's place, which a RAW file and a developed picture cannot.

    A video is known by one frame only, so it is held against videos of its own length alone.
    """
    return same_length(a, b) and (a.metadata.format == "RAW") == (b.metadata.format == "RAW")


def same_length(a: ComparedPicture, b: ComparedPicture) -> bool:
    """Tell whether both are stills, or videos of one length."""
    first, second = a.metadata.duration, b.metadata.duration
    return first == second if first is None or second is None else abs(first - second) <= SAME_LENGTH_SECONDS


def metres_apart(a: ComparedPicture, b: ComparedPicture) -> float | None:
    first, second = a.metadata, b.metadata
    if first.lat is None or first.lon is None or second.lat is None or second.lon is None:
        return None
    return 1000 * km_between(first.lat, first.lon, second.lat, second.lon)


def far_apart(a: ComparedPicture, b: ComparedPicture) -> bool:
    """Too distant in time or place to be retakes. They may still be copies: dates and places get corrected."""
    return (seconds_apart(a, b) or 0) > RETAKE_SECONDS or (metres_apart(a, b) or 0) > RETAKE_METRES
