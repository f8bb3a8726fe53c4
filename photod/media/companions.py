"""Finding the files that belong with a photo or video: its RAW twin, Live Photo clip, sidecars and voice memo."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from photod.media import takeout_names
from photod.media.names import is_camera_jpeg_or_heif_name, is_photo_name, is_raw_name, is_video_name

# Three seconds of 4K take under 20 MB. A larger namesake is a video in its own right.
MAX_CLIP_BYTES = 32 * 2**20
_LISTINGS_KEPT = 256


class Role(StrEnum):
    """What a companion is. The value is how a message names it."""

    RAW = "RAW file"
    TWIN = "twin"  # the JPEG or HEIC that the camera wrote beside a RAW file
    CLIP = "video"  # of a Live Photo or motion photo
    XMP = "sidecar"
    TAKEOUT = "Takeout record"
    EDITS = "record of edits"  # Apple's AAE, and other editors' own sidecars
    SOUND = "voice memo"
    PREVIEW = "preview"  # THM, LRV
    OTHER = "file"  # anything else that is named after it


_ROLES = {
    suffix: role
    for role, suffixes in {
        Role.RAW: "ori gpr",
        Role.XMP: "xmp",
        Role.EDITS: "aae pp3 pp2 arp dop on1 acr dr4 vrd cos cot comask nksc spd rrdata afphoto exposurex7 bib rws",
        Role.SOUND: "wav m4a mp3 aac amr ogg opus wma aif aiff",
        Role.PREVIEW: "thm lrv lrf scr",
    }.items()
    for suffix in suffixes.split()
}
_UNFINISHED = frozenset({"part", "partial", "tmp", "crdownload", "download", "!sync", "filepart"})
_SIDECAR_FOLDERS = (".comments", "NKSC_PARAM", "SILKYPIX_DS", "CaptureOne")  # gThumb, Nikon, Silkypix, Capture One

# Companions that are not simply named after their photo: a pattern for the companion's name, and the photo's stem.
_ALIASES = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), stem)
    for pattern, stem in [
        (r"(IMG_|[A-Z]{4})O(\d.*)\.aae", r"\1\2"),  # an iPhone's record of the unedited state
        (r"(.+)_O\.aae", r"\1"),
        (r"(.+)(?:_HEVC|[-_.]MP|[-_.]?motion(?:photo)?|[-_.]live)(\(\d+\))?\.(?:mov|mp4)", r"\1\2"),
        (r"([0-9A-F-]{36})_3\.mov", r"\1"),  # out of a Photos library
        (r"(.+)(\(\d+\))\.(MP|MV)", r"\1.\3\2"),  # Takeout numbers PXL.MP.jpg as PXL.MP(1).jpg, its clip as PXL(1).MP
        (r"(.+)\.(?:mov|mp4)", r"\1.MP"),
        (r"SND_(\d.*)\.wav", r"IMG_\1"),  # Canon
        (r"(.+)_\d\d(\.\w+)\.xmp", r"\1\2"),  # darktable's further versions
        (r"(.+\.\w+)_original", r"\1"),  # ExifTool's backup
        (r"(.+)M\d\d\.xml", r"\1"),  # Sony
        (r"GL(\d.*)\.lrv", r"GX\1"),  # GoPro
        (r"GL(\d.*)\.lrv", r"GH\1"),
    ]
]
_CLIP_NAME = re.compile(r".+\.(mov|mp4|m4v|m[pv]\b[^.]*)|mvimg_[^.]*", re.IGNORECASE | re.DOTALL)
# Pixel phones tell the two files of a shot apart in the stem: X.RAW-01.MP.COVER.jpg and X.RAW-02.ORIGINAL.dng.
_PIXEL_MARKS = re.compile(r"\.(raw-\d\d|mp|cover|original|night|portrait)\b")


@dataclass(frozen=True)
class Companion:
    path: Path
    role: Role
    owner: Path  # the photo asked about or, for the sidecars of its twin or clip, that twin or clip


class CompanionFinder:
    """Answers from one listing of each folder, so a folder's photos cost linear time in all.

    Make one for each operation. A folder is listed again when it has changed, unless `removed` or `added` told how.
    """

    def __init__(self) -> None:
        self._listings: dict[Path, _Listing] = {}

    def companions(self, path: Path) -> list[Companion]:
        """Everything that moves with a photo or video, the sidecars of its twin and its clip included."""
        listing = self._listing(path.parent)
        found: dict[str, Companion] = {}
        owners = [path.name]
        for owner in owners:
            for name, role in listing.attached_to(owner):
                if name != path.name and name not in found:
                    found[name] = Companion(path.parent / name, role, path.with_name(owner))
                    if role in (Role.RAW, Role.TWIN, Role.CLIP):
                        owners.append(name)
        return sorted(found.values(), key=lambda companion: companion.path)

    def describing(self, path: Path) -> list[Companion]:
        """The XMP and Takeout files that speak of a photo or video, the most specific first."""
        found = [
            Companion(path.parent / name, role, path)
            for name, role in self._listing(path.parent).attached_to(path.name)
            if role in (Role.XMP, Role.TAKEOUT)
        ]
        return sorted(found, key=lambda one: (one.role != Role.XMP, -len(one.path.name), one.path))

    def xmp_sidecars(self, path: Path) -> list[Path]:
        """The XMP files that are this photo's to change: IMG_1.JPG.xmp, and IMG_1.xmp unless that is a RAW twin's."""
        has_raw_twin = any(role == Role.RAW for _, role in self._listing(path.parent).attached_to(path.name))
        return [
            one.path
            for one in self.describing(path)
            if one.role == Role.XMP and (one.path.stem.lower() == path.name.lower() or not has_raw_twin)
        ]

    def is_clip(self, path: Path) -> bool:
        """Whether a video is the moving part of a still beside it, and so no video in its own right."""
        return bool(self._listing(path.parent).stills_of_clip(path.name))

    def owners(self, path: Path) -> list[Path]:
        """The photos and videos in its folder of which a file is a direct companion."""
        folder = next((parent.parent for parent in path.parents[:2] if parent.name in _SIDECAR_FOLDERS), path.parent)
        return [folder / name for name in self._listing(folder).owners_of(str(path.relative_to(folder)))]

    def renamed(self, path: Path, new_path: Path) -> dict[Path, Path]:
        """Where each companion must go, to be found again when the photo moves to `new_path`."""
        moves = {path: new_path}
        waiting = self.companions(path)
        while waiting:  # a twin or clip first, then its sidecars
            for one in [one for one in waiting if one.owner in moves]:
                name = _new_name(one, moves[one.owner])
                moves[one.path] = new_path.parent / one.path.relative_to(path.parent).with_name(name)
            waiting = [one for one in waiting if one.path not in moves]
        del moves[path]
        return moves

    def removed(self, paths: Iterable[Path]) -> None:
        """Note files that the caller has just moved away, which saves listing their folder again."""
        for path in paths:
            if listing := self._listings.get(path.parent):
                listing.gone.add(path.name)
                listing.changed_at = _changed_at(path.parent)

    def added(self, sidecar: Path, owner: Path) -> None:
        """Note an XMP sidecar that the caller has just written, which saves listing its folder again."""
        if listing := self._listings.get(owner.parent):
            listing.attach(sidecar.name, Role.XMP, owner.name)
            listing.changed_at = _changed_at(owner.parent)

    def _listing(self, folder: Path) -> _Listing:
        listing = self._listings.pop(folder, None)
        if listing is None or listing.changed_at != _changed_at(folder):
            listing = _Listing(folder)
        self._listings[folder] = listing
        if len(self._listings) > _LISTINGS_KEPT:
            del self._listings[next(iter(self._listings))]
        return listing


def role_by_name(name: str) -> Role:
    """The likeliest role of a companion whose photo is not at hand."""
    if is_photo_name(name):
        return Role.RAW if is_raw_name(name) else Role.TWIN
    suffix = name.rpartition(".")[2].lower()
    return Role.CLIP if is_video_name(name) else Role.TAKEOUT if suffix == "json" else _ROLES.get(suffix, Role.OTHER)


def new_xmp_sidecar(photo: Path) -> Path:
    """The name for a new sidecar. Lightroom looks for a RAW file's under the bare stem, which others would share."""
    return photo.with_suffix(".xmp") if is_raw_name(photo.name) else photo.with_name(f"{photo.name}.xmp")


def _new_name(companion: Companion, new_owner: Path) -> str:
    name, owner = companion.path.name, companion.owner
    if owner.name == new_owner.name:
        return name
    if companion.role == Role.TAKEOUT:
        return f"{new_owner.name}{takeout_names.SUPPLEMENTAL if '.supp' in name else ''}.json"
    if companion.role == Role.CLIP:
        return new_owner.stem + (companion.path.suffix if is_video_name(name) else ".mp4")
    for old, new in ((owner.name, new_owner.name), (owner.stem, new_owner.stem)):
        if name.lower().startswith(old.lower()):
            regular = new + name[len(old) :]
            if new.lower() in (base.lower() for base in _bases(regular)):
                return regular
    if companion.role in (Role.RAW, Role.TWIN):
        return new_owner.stem + companion.path.suffix
    numbered = companion.path.stem + new_owner.stem.removeprefix(owner.stem) + companion.path.suffix
    return numbered if new_owner.stem in _bases(numbered) else f"{new_owner.name}.{name}"


def _changed_at(folder: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        stat = folder.stat()
        return stat.st_mtime_ns, stat.st_ctime_ns
    return None


def _bases(name: str) -> Iterator[str]:
    """The names or stems that the owner of a file may have, the likeliest first."""
    stem = name.rpartition(".")[0]
    if not is_video_name(name):
        yield name  # PXL.MP beside PXL.MP.jpg
    yield stem
    yield from (match.expand(base) for pattern, base in _ALIASES if (match := pattern.fullmatch(name)))
    while stem := stem.rpartition(".")[0]:  # IMG_1.JPG.out.pp3
        if is_photo_name(stem) or is_video_name(stem):
            yield stem


def _names_in(folder: Path) -> tuple[list[str], list[str]]:
    """A folder's files and subfolders."""
    files, folders = list[str](), list[str]()
    with suppress(FileNotFoundError, NotADirectoryError, PermissionError), os.scandir(folder) as entries:
        for entry in entries:
            (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
    return files, folders


class _Listing:
    """Which of one folder's files belong to which. Names are relative to the folder."""

    def __init__(self, folder: Path) -> None:
        self.changed_at = _changed_at(folder)
        self.gone: set[str] = set()
        self._folder = folder
        names, self._subfolders = _names_in(folder)
        self._media: set[str] = set()
        self._others: list[str] = []
        self._named: dict[str, list[str]] = defaultdict(list)  # by lower-case name and stem
        for name in names:
            if is_photo_name(name) or is_video_name(name):
                self._media.add(name)
                self._named[name.lower()].append(name)
                self._named[name.rpartition(".")[0].lower()].append(name)
            elif name[0] != "." and name.rpartition(".")[2].lower() not in _UNFINISHED:
                self._others.append(name)

    def attached_to(self, owner: str) -> list[tuple[str, Role]]:
        return [(name, role) for name, role in self._links[0].get(owner, {}).items() if name not in self.gone]

    def owners_of(self, name: str) -> list[str]:
        return sorted(owner for owner in self._links[1].get(name, ()) if owner not in self.gone)

    def attach(self, name: str, role: Role, owner: str) -> None:
        self.gone.discard(name)
        self._links[0][owner][name] = role
        self._links[1][name].add(owner)

    def stills_of_clip(self, name: str) -> list[str]:
        stills = [owner for owner in self._namesakes(name, photos_only=True) if owner not in self.gone]
        with suppress(OSError):
            if stills and _CLIP_NAME.fullmatch(name) and (self._folder / name).lstat().st_size <= MAX_CLIP_BYTES:
                return stills
        return []

    def _namesakes(self, name: str, photos_only: bool = False) -> list[str]:
        for base in _bases(name):
            found = self._named.get(base.lower(), ())
            if found := [other for other in found if other != name and (not photos_only or is_photo_name(other))]:
                # IMG_1.JPG and img_1.jpg may lie side by side, each with its sidecar.
                return [other for other in found if other.startswith(base)] or found
        return []

    @cached_property
    def _links(self) -> tuple[dict[str, dict[str, Role]], dict[str, set[str]]]:
        """The companions of each owner, and the owners of each companion."""
        companions: dict[str, dict[str, Role]] = defaultdict(dict)
        owners: dict[str, set[str]] = defaultdict(set)
        for name, role, owner in (*self._twins(), *self._clips(), *self._sidecars()):
            companions[owner].setdefault(name, role)
            owners[name].add(owner)
        return companions, owners

    def _twins(self) -> Iterator[tuple[str, Role, str]]:
        raws = defaultdict(list)
        for name in filter(is_raw_name, self._media):
            raws[_shot_stem(name)].append(name)
        for name in filter(is_camera_jpeg_or_heif_name, self._media) if raws else ():
            for raw in raws.get(_shot_stem(name), ()):
                yield from ((raw, Role.RAW, name), (name, Role.TWIN, raw))

    def _clips(self) -> Iterator[tuple[str, Role, str]]:
        for name in filter(_CLIP_NAME.fullmatch, (*self._media, *self._others)):
            yield from ((name, Role.CLIP, still) for still in self.stills_of_clip(name))

    def _sidecars(self) -> Iterator[tuple[str, Role, str]]:
        records = [name for name in self._others if name.lower().endswith(".json")]
        described = takeout_names.records_by_owner(self._folder, records, self._media) if records else {}
        yield from ((name, Role.TAKEOUT, owner) for owner, names in described.items() for name in names)
        placed = {name for names in described.values() for name in names}
        for name in self._others:
            stem, _, suffix = name.lower().rpartition(".")
            for owner in self._namesakes(name) if name not in placed else ():
                role = _ROLES.get(suffix, Role.OTHER)
                # A sync conflict's or a further version's XMP does not speak for the photo.
                is_aside = role == Role.XMP and stem not in (owner.lower(), owner.lower().rpartition(".")[0])
                yield name, Role.EDITS if is_aside else role, owner
        for folder in (name for name in self._subfolders if name in _SIDECAR_FOLDERS):
            nested = [f"{folder}/{name}" for name in _names_in(self._folder / folder)[1] if name.startswith("Settings")]
            for inner in (folder, *nested):
                for name in _names_in(self._folder / inner)[0]:
                    yield from ((f"{inner}/{name}", Role.EDITS, owner) for owner in self._namesakes(name))


def _shot_stem(name: str) -> str:
    stem = name.rpartition(".")[0].lower()
    return _PIXEL_MARKS.sub("", stem) if stem.startswith("pxl_") else stem
