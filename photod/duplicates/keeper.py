"""Which of a picture's copies to keep, and why: the file that makes the others redundant."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from photod.catalog.groups import Choice, Member
from photod.catalog.kinds import GroupKind
from photod.config import Config
from photod.duplicates.ranking import Merits, Ranked, ranked
from photod.errors import UnreadablePhoto
from photod.media.companions import CompanionFinder
from photod.media.parts.reader import WHOLE_FILE_WEIGHT, count_parts
from photod.media.xmp import read_sidecar

_REMOVABLE = (Path("/media"), Path("/run/media"))
# What file managers and sync programs add to the name of a second file, in the languages most used.
_NAMED_AS_COPY = re.compile(
    r"(?<![^\W_])(copy|kopie|kopia|kopio|copie|c[oó]pia|копия|conflict\w*|konflikt\w*|conflit\w*|duplicate)(?![^\W_])"
    r"|コピー|副本|\(\d{1,3}\)$|~\d+$",
    re.IGNORECASE,
)
# Folders that photos pass through on their way to an album.
_TRANSIT_FOLDER = re.compile(
    r"(imports?|imported|inbox|incoming|downloads?|unsorted|to[-_ ]?sort|(sd[-_ ]?)?card|dcim|camera uploads|exports?)"
    r"([-_ ].*|\d*)",
    re.IGNORECASE,
)
_COUNTER = re.compile(r"[-_ .]\d{1,3}$")


@dataclass(frozen=True)
class Preferences:
    config: Config
    library_device: int  # the file system that holds most of the photos
    choices: Sequence[Choice] = ()
    finder: CompanionFinder = field(default_factory=CompanionFinder)


@dataclass(frozen=True)
class Standing:
    """How a picture, together with all that have equal pixels, compares with its other copies."""

    is_unbeaten: bool
    is_cameras: bool
    pixel_count: int
    is_upright: bool
    quality: int


def is_under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def is_on_a_card(path: Path) -> bool:
    """Tell a camera's DCIM folder at the top of a file system, and anything on a drive that the desktop mounted."""
    return is_under(path, _REMOVABLE) or any(
        folder.name.upper() == "DCIM" and folder.parent.is_mount() for folder in path.parents
    )


def is_export(member: Member, finder: CompanionFinder) -> bool:
    """Tell a file that `photod export` wrote, by the mark in it or in its sidecar."""
    for sidecar in finder.xmp_sidecars(member.path):
        with suppress(UnreadablePhoto):
            if read_sidecar(sidecar).is_export:
                return True
    return member.picture.metadata.is_export


def rank_copies(members: Sequence[Member], standings: Mapping[int, Standing], preferences: Preferences) -> list[Ranked]:
    """Sort the files of one copy set, best first. Only those that tie for the best picture are read."""
    chosen = {choice.picture_id: choice for choice in preferences.choices if choice.kind == GroupKind.COPY}
    ranks = ranked((each, _picture_merits(each, standings[each.picture.id], chosen)) for each in members)
    tied = [member for member, merits in ranks if merits == ranks[0][1]]
    if len(tied) < 2:
        return ranks
    stems = {member.path.stem for member in tied}
    # A folder counts from when the first of these files came to it, so that names decide within a folder.
    since = {member.path.parent: member.arrival for member in sorted(tied, key=lambda each: -each.arrival)}
    best = ranked(
        (member, ranks[0][1] + _file_merits(member, preferences, stems, since[member.path.parent])) for member in tied
    )
    return best + ranks[len(tied) :]


def _picture_merits(member: Member, standing: Standing, chosen: Mapping[int, Choice]) -> Merits:
    choice = chosen.get(member.picture.id)
    return [
        ("you chose it", (choice.order, choice.file_id == member.file_id) if choice else (0, False)),
        ("the best picture", standing.is_unbeaten),
        # These only choose among pictures that the pixels do not rank.
        ("the camera's original", standing.is_cameras),
        ("the highest resolution", standing.pixel_count),
        ("already upright", standing.is_upright),
        ("the least compressed", standing.quality),
    ]


def _file_merits(member: Member, preferences: Preferences, stems: set[str], folder_since: int) -> Merits:
    path, config, finder = member.path, preferences.config, preferences.finder
    attached, parts = divmod(count_parts(path, finder, member.picture.metadata), WHOLE_FILE_WEIGHT)
    in_library = config.library is not None and path.is_relative_to(config.library)
    in_transit = sum(bool(_TRANSIT_FOLDER.fullmatch(name)) for name in path.parent.parts)
    has_counter = (plain := _COUNTER.sub("", path.stem)) != path.stem and plain in stems
    return [
        ("in a preferred folder", is_under(path, config.prefer)),
        ("on the library's disk", (not is_on_a_card(path), member.inode[0] == preferences.library_device)),
        ("not an export", not is_export(member, finder)),
        ("has the video, RAW file or sound that belongs with it", attached),
        ("already upright", member.picture.rotation == 0),
        ("already filed", (not is_under(path, config.inbox), in_library, -in_transit)),
        ("holds the most", parts),
        ("the camera's original", member.picture.metadata.camera_original),
        ("in a protected folder", is_under(path, config.protect)),
        ("catalogued first", -folder_since),
        ("not named as a copy", not (has_counter or _NAMED_AS_COPY.search(path.stem))),
        ("catalogued first", -member.arrival),
        ("the smallest file", -member.size),
    ]
