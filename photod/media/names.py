"""What a name says about a file or folder. Plain strings and set look-ups: this runs on every name of every rescan."""

import os
from pathlib import Path

_RAW = frozenset(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "iiq", "k25", "kdc", "mef", "mos", "mrw"}
    | {"nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"}
)
_FROM_CAMERAS = frozenset({"jpg", "jpeg", "jpe", "heic", "heif", "hif"})
_PHOTO = _RAW | _FROM_CAMERAS | {"jfif", "mpo", "avif", "png", "webp", "tif", "tiff"}
_LIVE_VIDEO = frozenset({"mov", "mp4"})
_VIDEO = _LIVE_VIDEO | {"3g2", "3gp", "avi", "insv", "m2ts", "m4v", "mkv", "mod", "mpeg", "mpg", "mts", "webm", "wmv"}
_SIDECAR = frozenset({"xmp", "aae", "json", "pp3", "dop", "thm"})

_SKIPPED_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot", "$recycle.bin", "recycler"}
    | {"lost+found", "system volume information", "__macosx", "ipod photo cache"}
)
# Bundles that another program manages: taking a file out of one damages it.
_SKIPPED_BUNDLES = (".lrdata", ".lrcat-data", ".photoslibrary", ".photolibrary", ".aplibrary", ".cocatalog")

_TAKEOUT_LONGEST_STEM = 46  # Google Takeout cuts the names of its JSON files to this


def _suffix(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return suffix.lower() if stem and stem[0] != "." else ""


def is_photo_name(name: str) -> bool:
    return _suffix(name) in _PHOTO


def is_raw_name(name: str) -> bool:
    return _suffix(name) in _RAW


def is_video_name(name: str) -> bool:
    return _suffix(name) in _VIDEO


def is_sidecar_name(name: str) -> bool:
    return _suffix(name) in _SIDECAR


def is_skipped_folder(name: str) -> bool:
    """Hidden folders, recycle bins, and the previews and libraries of other programs."""
    name = name.lower()
    return name.startswith(".") or name in _SKIPPED_FOLDERS or name.endswith(_SKIPPED_BUNDLES)


def companions(path: Path) -> list[Path]:
    """The files beside a photo that belong to the same shot: its RAW or JPEG twin, Live Photo video and sidecars.

    Names are probed, so the cost does not grow with the folder. `path` itself need not exist.
    """
    folder = os.fspath(path.parent) + os.sep
    found: dict[tuple[str, int], Path] = {}
    for name in _companion_names(path):
        if os.path.isfile(folder + name):  # noqa: PTH113 (a Path per probe would cost more than the probe)
            # A file system that ignores case answers to both spellings of one file.
            found.setdefault((name.lower(), _inode(folder + name)), path.with_name(name))
    return sorted(found.values())


def _inode(path: str) -> int:
    try:
        return os.lstat(path).st_ino
    except OSError:
        return 0


def _companion_names(path: Path) -> list[str]:
    name, stem, suffix = path.name, path.stem, _suffix(path.name)
    twins = _FROM_CAMERAS if suffix in _RAW else _RAW if suffix in _FROM_CAMERAS else frozenset()
    spellings = (str.upper, str.lower) if path.suffix.isupper() else (str.lower, str.upper)
    names = [f"{stem}.{spell(other)}" for other in twins | _LIVE_VIDEO | {"xmp", "aae", "thm"} for spell in spellings]
    names += [f"{name}.{spell(other)}" for other in ("xmp", "pp3", "dop") for spell in spellings]
    if stem.startswith("IMG_"):
        names.append(f"IMG_O{stem[4:]}.AAE")  # an iPhone's record of the unedited state
    return list(dict.fromkeys(names + _takeout_names(path)))


def describing_names(path: Path) -> list[str]:
    """The names that a photo's XMP and Google Takeout sidecars may have, the most specific first."""
    return [f"{base}.{suffix}" for base in (path.name, path.stem) for suffix in ("xmp", "XMP")] + _takeout_names(path)


def _takeout_names(path: Path) -> list[str]:
    """Takeout describes IMG.JPG in IMG.JPG.json, IMG.JPG.supplemental-metadata.json; IMG(1).JPG in ...(1).json."""
    forms = [(path.name, ""), (path.stem, "")]
    first, bracket, number = path.stem.rpartition("(")
    if bracket and number.endswith(")") and number[:-1].isdigit():
        forms.append((first + path.suffix, bracket + number))
    return [
        f"{(base + kind)[:_TAKEOUT_LONGEST_STEM]}{counter}.json"
        for base, counter in forms
        for kind in ("", ".supplemental-metadata")
    ] + [f"{path.name}.json"]
