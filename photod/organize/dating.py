"""A picture's one date and one position, from the best evidence. A file's modification time is never evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from photod.catalog.timeline import DateSource, PictureFacts, Sidecar
from photod.media.companions import CompanionFinder
from photod.media.distances import Position, clock_seconds, km_between
from photod.media.metadata import Metadata
from photod.media.values import first_moment
from photod.organize.dates import LAST_YEAR
from photod.organize.name_dates import date_in_folder, date_in_name
from photod.organize.sidecars import sidecar_of
from photod.organize.zones import local_time

_ZERO_TIMES = ("1970-01-01T00:00:00", "1904-01-01T00:00:00", "1899-12-30T00:00:00")  # Unix's, QuickTime's, Windows's
# Where clocks that were never set start, and what a fault in Android wrote in every photo.
_UNSET_CLOCK = re.compile(r"(?:19[78]0|2000)-01-01|\d{4}-01-01T00:00:00|2002-12-08T12:00:00")
_WIDEST_OFFSET, _OFFSET_STEP = 14 * 3600, 900  # of time zones, in seconds
_SAME_TIME_SECONDS = 90  # Google may have taken the time of the GPS fix
_SAME_PLACE_KM = 0.05  # Takeout and some editors round a position


class _Trust(IntEnum):
    """How far a date is believed, the most first."""

    USER = auto()
    CORRECTION = auto()  # a sidecar's, which an editor writes in place of changing the file
    CAMERA = auto()
    BESIDE = auto()  # an XMP sidecar's date of the file, not of the picture
    EMBEDDED = auto()
    TAKEOUT = auto()  # for a file without a date, Google's may be a guess
    NAME = auto()
    FOLDER = auto()
    UPLOAD = auto()
    UNSET_CLOCK = auto()


class DateEvidence(NamedTuple):
    """What is known of one file's content."""

    metadata: Metadata | None
    sidecars: Sequence[Sidecar]
    paths: Sequence[str]
    user_date: str | None = None


class Dated(NamedTuple):
    date: str  # ISO and local, as precise as is known: 1974, 1974-08, a day or a time
    source: DateSource
    is_local_time_known: bool = True  # False where UTC was put into this machine's zone


class Resolved(NamedTuple):
    """A picture's copies, the lead first, with their one date and position."""

    copies: list[PictureFacts]
    dates: list[Dated | None]  # for each copy; only their sources differ
    position: Position | None


class _Claim(NamedTuple):
    trust: _Trust
    date: str
    source: DateSource


def resolve(copies: Iterable[PictureFacts]) -> Resolved | None:
    """None for no copies. The one that a camera dated leads, then the largest."""

    def rank(copy: PictureFacts) -> tuple[object, ...]:
        metadata = copy.metadata
        return not metadata.taken_at, not metadata.camera, -metadata.width * metadata.height, copy.sha256

    ranked = sorted(copies, key=rank)
    evidence = [DateEvidence(one.metadata, one.sidecars, one.paths + one.former_paths, one.user_date) for one in ranked]
    position = position_of(evidence)
    return Resolved(ranked, dates_of(evidence, position), position) if ranked else None


def date_of_file(path: Path, metadata: Metadata | None, finder: CompanionFinder | None = None) -> Dated | None:
    """The date that a file would get in the catalog, from its metadata, its sidecars and its path."""
    sidecar = sidecar_of(path, finder or CompanionFinder())
    copies = [DateEvidence(metadata, [sidecar] if sidecar else [], [str(path)])]
    return dates_of(copies, position_of(copies))[0]


def position_of(copies: Sequence[DateEvidence]) -> Position | None:
    """Where a picture was taken: a sidecar's correction of its file, else a file's own word, else any sidecar's."""
    claims = []
    for copy in copies:
        own = copy.metadata and _position(copy.metadata)
        claims += [(1, own)] if own else []
        for beside in filter(None, map(_position, copy.sidecars)):
            claims.append((0 if own and km_between(*own, *beside) > _SAME_PLACE_KM else 2, beside))
    return min(claims, key=lambda claim: claim[0])[1] if claims else None


def _position(source: Metadata | Sidecar) -> Position | None:
    return None if source.lat is None or source.lon is None else (source.lat, source.lon)


def dates_of(copies: Sequence[DateEvidence], position: Position | None) -> list[Dated | None]:
    """The one date of a picture, for each of its copies. Its source is `copy` for those that do not say it themselves.

    Among claims that are trusted alike, the more precise wins, then the camera's own file, then the earlier.
    """
    claims = [sorted(_claims(copy)) for copy in copies]
    ranked = sorted(
        (claim.trust, -min(len(claim.date), 19), not (copy.metadata and copy.metadata.camera_original), claim)
        for copy, own in zip(copies, claims, strict=True)
        for claim in own
    )
    if not ranked:
        return [None] * len(copies)
    best = ranked[0][-1]
    for *_, claim in ranked[1:]:
        if (best.trust, claim.trust) != (_Trust.USER, _Trust.UNSET_CLOCK) and _says_it_better(claim, best):
            best = claim
    in_utc = best.date.endswith("Z")
    shown = local_time(best.date, position) if in_utc else best.date
    shown = shown[:19] if best.source == DateSource.NAME and not position else shown
    return [
        Dated(shown, best.source if best in own else _own_source(own, best), not in_utc or position is not None)
        for own in claims
    ]


def _own_source(claims: Sequence[_Claim], best: _Claim) -> DateSource:
    return next((claim.source for claim in claims if claim.date == best.date), DateSource.COPY)


def _claims(copy: DateEvidence) -> Iterator[_Claim]:
    if copy.user_date:
        yield _Claim(_Trust.USER, copy.user_date, DateSource.USER)
    scanned_at = (copy.metadata and copy.metadata.scanned_at) or ""
    for claim in _recorded_claims(copy):
        if claim.date.startswith(_ZERO_TIMES) or int(claim.date[:4]) > LAST_YEAR:
            continue
        if scanned_at.startswith(claim.date[:10]):  # programs copy the time of the scan into every field and name
            continue
        is_unset = claim.trust == _Trust.CAMERA and _UNSET_CLOCK.match(claim.date)
        is_to_come = int(claim.date[:4]) > date.today().year + 1
        yield claim._replace(trust=_Trust.UNSET_CLOCK) if is_unset or is_to_come else claim


def _recorded_claims(copy: DateEvidence) -> Iterator[_Claim]:
    taken_at, embedded = (copy.metadata.taken_at, copy.metadata.xmp_date) if copy.metadata else (None, None)
    is_filled_out = embedded and "T" not in embedded and taken_at == first_moment(embedded)  # EXIF has no bare years
    if taken_at and not is_filled_out:
        yield _Claim(_Trust.CAMERA, taken_at, DateSource.EXIF)
    if embedded:
        yield _Claim(_Trust.EMBEDDED, embedded, DateSource.XMP)
    for sidecar in copy.sidecars:
        if sidecar.date and sidecar.date_source == DateSource.XMP:
            yield _Claim(_Trust.BESIDE if sidecar.date_is_doubtful else _Trust.CORRECTION, sidecar.date, DateSource.XMP)
        elif sidecar.date:
            trust = _Trust.CORRECTION if taken_at or embedded else _Trust.TAKEOUT
            yield _Claim(_Trust.UPLOAD if sidecar.date_is_doubtful else trust, sidecar.date, DateSource.TAKEOUT)
    for folder, _, name in (path.rpartition("/") for path in copy.paths):
        if named := date_in_name(name):
            yield _Claim(_Trust.NAME, named, DateSource.NAME)
        if named := date_in_folder(folder):
            yield _Claim(_Trust.FOLDER, named, DateSource.FOLDER)


def _says_it_better(claim: _Claim, best: _Claim) -> bool:
    """Whether a less trusted claim agrees with the best, and is more precise or closer to the camera's own word."""
    if "T" not in best.date or "T" not in claim.date:
        return claim.date.startswith(best.date) and claim.date != best.date
    if best.trust > _Trust.CORRECTION or claim.trust not in (_Trust.CAMERA, _Trust.EMBEDDED):
        return False
    if best.source == DateSource.TAKEOUT:  # Google guesses the zone, so only the minutes and seconds can be compared
        apart = abs(clock_seconds(claim.date) - clock_seconds(best.date))
        off_step = min(apart % _OFFSET_STEP, -apart % _OFFSET_STEP)
        return apart - off_step <= _WIDEST_OFFSET and off_step <= _SAME_TIME_SECONDS
    ours, theirs = (datetime.fromisoformat(side.date).replace(microsecond=0) for side in (claim, best))
    if theirs.tzinfo is None:
        return claim.trust == _Trust.CAMERA and ours.replace(tzinfo=None) == theirs
    # A sidecar may restate the same instant in UTC. In any other zone, it corrects the zone.
    return ours == theirs and (ours.utcoffset() == theirs.utcoffset() or not theirs.utcoffset())
