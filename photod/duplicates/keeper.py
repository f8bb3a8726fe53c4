"""Which of a picture's copies to keep, and why."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from photod.catalog.groups import Choice, Member
from photod.config import Config
from photod.duplicates.ranking import Merits

_NAMED_AS_COPY = re.compile(r"\bcopy\b|\bkopie\b|\bcopie\b|\bcopia\b|\(\d+\)$|~\d+$", re.IGNORECASE)
_REMOVABLE = (Path("/media"), Path("/run/media"))
GOOD_QUALITY = 80


@dataclass(frozen=True)
class Preferences:
    config: Config
    library_device: int  # the file system that holds most of the photos
    choices: Sequence[Choice] = ()


def is_under(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)


def is_on_a_card(path: Path) -> bool:
    """A camera's DCIM folder at the top of a file system, or anything on a drive that the desktop mounted."""
    return is_under(path, _REMOVABLE) or any(
        folder.name.upper() == "DCIM" and folder.parent.is_mount() for folder in path.parents
    )


def merits_among_copies(member: Member, preferences: Preferences, chosen: dict[int, Choice]) -> Merits:
    metadata, path, config = member.picture.metadata, member.path, preferences.config
    choice = chosen.get(member.picture.id)
    described = (metadata.taken_at, metadata.lat, metadata.camera, metadata.caption, metadata.keywords, metadata.faces)
    quality = 101 if metadata.format in ("PNG", "TIFF", "RAW") else metadata.quality or GOOD_QUALITY - 1
    return [
        ("you chose it", (choice.order, choice.file_id == member.file_id) if choice else (0, False)),
        ("the camera's original", metadata.camera_original),
        ("the highest resolution", metadata.width * metadata.height),
        ("holds the most", (metadata.pages, metadata.has_video, metadata.has_layers, metadata.bit_depth)),
        ("the fullest metadata", sum(map(bool, described))),
        ("the least compressed", quality >= GOOD_QUALITY),
        ("already upright", member.picture.rotation == 0),
        ("the least compressed", quality),
        ("in a preferred folder", is_under(path, config.prefer)),
        ("on the library's disk", (not is_on_a_card(path), member.inode[0] == preferences.library_device)),
        ("in a protected folder", is_under(path, config.protect)),
        ("the largest file", member.size),
        ("not named as a copy", not _NAMED_AS_COPY.search(path.stem)),
    ]
