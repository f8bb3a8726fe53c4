"""What a name says about a file or folder. Plain strings and set look-ups: this runs on every name of every rescan."""

_RAW = frozenset(
    {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "iiq", "k25", "kdc", "mef", "mos", "mrw"}
    | {"nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f"}
)
_FROM_CAMERAS = frozenset({"jpg", "jpeg", "jpe", "heic", "heif", "hif"})
_PHOTO = _RAW | _FROM_CAMERAS | {"jfif", "mpo", "avif", "png", "webp", "tif", "tiff"}
_VIDEO = frozenset(
    {"mov", "mp4"} | {"3g2", "3gp", "avi", "insv", "m2ts", "m4v", "mkv", "mod", "mpeg", "mpg", "mts", "webm", "wmv"}
)
_PHOTO_OR_VIDEO = _PHOTO | _VIDEO
_SIDECAR = frozenset({"xmp", "aae", "json", "pp3", "dop", "thm"})

_SKIPPED_FOLDERS = frozenset(
    {"@eadir", "@recycle", "@recently-snapshot", "@__thumb", "#recycle", "#snapshot", "$recycle.bin", "recycler"}
    | {"lost+found", "system volume information", "__macosx", "ipod photo cache"}
)
# Bundles that another program manages: taking a file out of one damages it.
_SKIPPED_BUNDLES = (".lrdata", ".lrcat-data", ".photoslibrary", ".photolibrary", ".aplibrary", ".cocatalog")


def _suffix(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return suffix.lower() if stem and stem[0] != "." else ""


def is_photo_name(name: str) -> bool:
    return _suffix(name) in _PHOTO


def is_raw_name(name: str) -> bool:
    return _suffix(name) in _RAW


def is_camera_jpeg_or_heif_name(name: str) -> bool:
    return _suffix(name) in _FROM_CAMERAS


def is_video_name(name: str) -> bool:
    return _suffix(name) in _VIDEO


def is_photo_or_video_name(name: str) -> bool:
    return _suffix(name) in _PHOTO_OR_VIDEO


def is_sidecar_name(name: str) -> bool:
    return _suffix(name) in _SIDECAR


def is_skipped_folder(name: str) -> bool:
    """Hidden folders, recycle bins, and the previews and libraries of other programs."""
    name = name.lower()
    return name.startswith(".") or name in _SKIPPED_FOLDERS or name.endswith(_SKIPPED_BUNDLES)
