"""What a file holds that its keeper does not, and which files must move with it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from photod.actions import trash_folders
from photod.catalog import files, trash, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.groups import Member
from photod.config import Config
from photod.duplicates.keeper import GOOD_QUALITY, is_under
from photod.media.companions import CompanionFinder
from photod.media.metadata import Metadata
from photod.media.names import is_photo_name, is_raw_name, is_video_name

_SAME_PLACE = 2e-5  # degrees, about 2 m: programs round when they write a position again
_SHARED_NAME = 46  # photos whose names agree this far can share a Google Takeout sidecar
_GLANCE = 2**18


@dataclass(frozen=True)
class TrashCandidate:
    """A file that is not the keeper, and what stands in the way of trashing it."""

    member: Member
    keeper: Member
    companions: tuple[Path, ...]  # those that would go with it
    bar: str | None  # why it may not go at all
    losses: tuple[str, ...]  # why it goes only if a person says so
    same_picture: bool  # a copy, not an edit or a retake

    @property
    def held(self) -> str | None:
        return self.bar or "; ".join(self.losses) or None


def examine(
    catalog: Catalog, config: Config, member: Member, keeper: Member, same_picture: bool = True
) -> TrashCandidate:
    """Quick enough for every file of a listing: the bytes are checked when it moves."""
    keepers_own = whole_shot(keeper.path)
    own = sorted(whole_shot(member.path) - keepers_own - {member.path})
    ours, theirs = member.picture.metadata, keeper.picture.metadata
    extras = list(annotations_lost(ours, theirs))
    if same_picture:
        if member.picture.id != keeper.picture.id:
            extras += content_lost(ours, theirs)
        extras += [
            f"{_role(path)} {path.name}" for path in own if not any(_alike(path, other) for other in keepers_own)
        ]
    losses = [f"only this one has {', '.join(extras)}"] if extras else []
    if not within_reach(config, keeper.path, member.path):
        losses.append("the keeper is on another file system, in a folder that is not preferred")
    if any(_is_to_be_kept(catalog, path) for path in own):
        losses.append("you chose to keep a file that belongs with it")
    going = _unshared(catalog, member.path, own)
    bar = _bar(config, member.path, keeper.path, keepers_own, going)
    return TrashCandidate(member, keeper, going, bar, tuple(losses), same_picture)


def _bar(config: Config, path: Path, keeper: Path, keepers_own: set[Path], going: tuple[Path, ...]) -> str | None:
    ours, theirs = stat_file(path), stat_file(keeper)
    if is_under(path, config.protect):
        return "its folder is protected"
    if theirs is None or trash_folders.NAME in keeper.parts:
        return "the keeper is no longer there"
    if ours is None or trash_folders.NAME in path.parts:
        return "it is no longer there"
    if ours.is_same_file(theirs):
        return "it is the keeper under another name"
    if path in keepers_own:
        return "it is the keeper's companion"
    return next((f"{other.name} beside it is a link" for other in going if other.is_symlink()), None)


def within_reach(config: Config, keeper: Path, spare: Path) -> bool:
    """A keeper on another file system may be on a card or a borrowed disk, or the spare may be its backup."""
    file_stats = stat_file(keeper), stat_file(spare)
    return is_under(keeper, config.prefer) or len({file_stat.device for file_stat in file_stats if file_stat}) < 2


def companions(path: Path) -> list[Path]:
    return [companion.path for companion in CompanionFinder().companions(path)]


def whole_shot(path: Path) -> set[Path]:
    """A photo, its companions, and theirs."""
    found, unvisited = {path}, [path]
    while unvisited:
        new = set(companions(unvisited.pop())) - found
        found |= new
        unvisited += [other for other in new if is_photo_name(other.name)]
    return found


def _unshared(catalog: Catalog, path: Path, own: list[Path]) -> tuple[Path, ...]:
    """IMG_1.MOV stays for IMG_1.HEIC when IMG_1.JPG goes."""
    if not own:
        return ()
    namesakes = trash.named_from(catalog, str(path.parent / f"{path.stem}."[:_SHARED_NAME]))
    needed = {file for other in namesakes if other != path and other not in own for file in companions(other)}
    return tuple(file for file in own if file not in needed)


def _is_to_be_kept(catalog: Catalog, path: Path) -> bool:
    file = files.at(catalog, path)
    return file is not None and verdicts.are_kept_apart(catalog, file.picture_id, file.picture_id)


def _role(path: Path) -> str:
    if is_photo_name(path.name):
        return "the RAW file" if is_raw_name(path.name) else "the twin"
    return "the video" if is_video_name(path.name) else "the sidecar"


def _alike(one: Path, other: Path) -> bool:
    with suppress(OSError):
        if one.stat().st_size == other.stat().st_size and not other.is_symlink():
            with one.open("rb") as first, other.open("rb") as second:
                return first.read(_GLANCE) == second.read(_GLANCE)
    return False


def annotations_lost(ours: Metadata, theirs: Metadata) -> Iterator[str]:
    """What would be missed even where the keeper is another shot."""
    if ours.taken_at and not theirs.taken_at:
        yield "a date"
    if ours.lat is not None and theirs.lat is None:
        yield "GPS"
    if any(line not in (theirs.caption or "") for line in (ours.caption or "").splitlines()):
        yield "its caption"
    if set(ours.keywords) - set(theirs.keywords):
        yield "its keywords"
    if set(ours.credits) - set(theirs.credits):
        yield "its author or copyright"
    if set(ours.faces) - set(theirs.faces):
        yield "its named faces"
    if ours.rating not in (None, theirs.rating):
        yield "its rating"
    if ours.pages > 1:  # only first pages are compared, so the keeper's others prove nothing
        yield "its further pages"


def content_lost(ours: Metadata, theirs: Metadata) -> Iterator[str]:
    """What else sets apart two files of one picture whose bytes differ."""
    known_dates = (theirs.taken_at, theirs.xmp_date)
    if any(date and not _is_among(date, known_dates) for date in (theirs.taken_at and ours.taken_at, ours.xmp_date)):
        yield "its date"
    places = [(side.lat, side.lon) for side in (ours, theirs) if side.lat is not None and side.lon is not None]
    if len(places) == 2 and math.dist(*places) > _SAME_PLACE:
        yield "its GPS position"
    if ours.camera and not theirs.camera:
        yield "the camera's details"
    if ours.has_video:
        yield "its embedded video"
    if ours.has_layers and not (theirs.has_layers and theirs.camera_original):
        yield "its layers, depth map or HDR gain map"
    if ours.format == "RAW":
        yield "its sensor data"
    elif ours.camera_original and not theirs.camera_original:
        yield "the picture as the camera wrote it"
    if ours.bit_depth > max(theirs.bit_depth, 8):
        yield f"{ours.bit_depth}-bit depth"
    if ours.has_alpha and not theirs.has_alpha:
        yield "transparency"
    if ours.width * ours.height > 1.02 * theirs.width * theirs.height:
        yield "more pixels"
    elif _is_much_less_compressed(ours, theirs):
        yield "less compression"


def _is_among(date: str, known: tuple[str | None, ...]) -> bool:
    """Whether a known date agrees with this one and gives at least its day, time and time zone."""
    zone = date[-6:] if len(date) > 19 and date[-6] in "+-" else ""
    return any(other and other.startswith(date[:19]) and other.endswith(zone) for other in known)


def _is_much_less_compressed(ours: Metadata, theirs: Metadata) -> bool:
    if theirs.camera_original or theirs.quality is None or theirs.quality >= GOOD_QUALITY:
        return False
    return (
        ours.width * ours.height > 0.98 * theirs.width * theirs.height and (ours.quality or 100) > theirs.quality + 10
    )
