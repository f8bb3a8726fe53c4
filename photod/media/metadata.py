"""What a file says about its picture."""

from dataclasses import dataclass

VIDEO_FORMATS = frozenset({"MP4", "AVI", "MKV", "MPEG", "WMV", "MTS"})


@dataclass(frozen=True)
class Metadata:
    format: str  # by content: JPEG, HEIF, AVIF, PNG, WEBP, TIFF or RAW, or one of VIDEO_FORMATS
    width: int  # as displayed, after the file's own orientation
    height: int
    # 2024-05-01T09:00:00, then fraction and offset where known. A closing Z marks UTC, with the local zone unknown.
    taken_at: str | None = None
    lat: float | None = None
    lon: float | None = None
    camera: str | None = None
    orientation: int | None = None  # the EXIF value, 1 to 8, where the file has one
    camera_oriented: bool = False  # a camera that senses which way is up recorded it
    camera_original: bool = False  # as the camera wrote it, not saved again by another program
    is_export: bool = False  # `photod export` wrote it
    bit_depth: int = 8  # per channel
    pages: int = 1  # pages or animation frames
    has_alpha: bool = False  # some pixel is not opaque
    has_video: bool = False  # a motion photo's embedded clip
    has_layers: bool = False  # an HDR gain map, a depth map or an editor's layers
    quality: int | None = None  # the JPEG quality that the quantisation tables amount to
    xmp_date: str | None = None  # a date from XMP or IPTC, as precise as it was given
    scanned_at: str | None = None  # when a scanner made the file, which says nothing of the picture's date
    caption: str | None = None
    credits: tuple[str, ...] = ()  # author and copyright
    keywords: tuple[str, ...] = ()
    faces: tuple[str, ...] = ()  # the names on face regions
    rating: int | None = None
    exposure_time: float | None = None  # in seconds
    f_number: float | None = None
    iso: int | None = None
    flash: bool | None = None  # whether it fired
    duration: float | None = None  # a video's length in seconds; None for a still
