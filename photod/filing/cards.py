"""What a camera's card looks like."""

from pathlib import Path

_CAMERA_FOLDERS = ("DCIM", "PRIVATE/AVCHD", "PRIVATE/M4ROOT", "AVCHD", "MP_ROOT")
# What cameras and desktops put on a card for their own use: indexes, and thumbnails of what is there in full.
_HOUSEKEEPING_FOLDERS = frozenset(
    {".spotlight-v100", ".fseventsd", ".thumbnails", ".temporaryitems", "system volume information", "thmbnl"}
)
_HOUSEKEEPING_SUFFIXES = (".ctg", ".dsc", ".ind", ".inp", ".int", ".bnp", ".bdm", ".cpi", ".mpl", ".tdt", ".tid")
_HOUSEKEEPING_NAMES = frozenset(
    {".ds_store", "thumbs.db", "desktop.ini", ".nomedia", "mediapro.xml", "status.bin", "database.bin", "nc_fllst.dat"}
)


def is_housekeeping_folder(name: str) -> bool:
    return name.lower() in _HOUSEKEEPING_FOLDERS


def is_housekeeping_file(name: str) -> bool:
    name = name.lower()
    return name.startswith("._") or name in _HOUSEKEEPING_NAMES or name.endswith(_HOUSEKEEPING_SUFFIXES)


def is_card(volume: Path) -> bool:
    """Whether a mount point has a camera's folders at its top."""
    return any((volume / spelling).is_dir() for name in _CAMERA_FOLDERS for spelling in (name, name.lower()))


def volume_of(path: Path) -> Path:
    """The mount point that holds a path."""
    return next(folder for folder in (path, *path.parents) if folder.is_mount())
