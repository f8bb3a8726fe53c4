"""EXIF, XMP and IPTC joined into one Metadata."""

from dataclasses import dataclass, field

from PIL.ExifTags import Base

from photod.errors import UnreadablePhoto
from photod.media.cameras import (
    camera_name,
    is_boilerplate,
    is_scanner,
    scanning_time,
    senses_orientation,
    shows_editing,
)
from photod.media.exif import Exif
from photod.media.iptc import parse_iptc
from photod.media.metadata import Metadata
from photod.media.values import distinct, joined
from photod.media.xmp import Xmp, parse_xmp

# Release 0.1 left no mark on its exports, but no other program lays their keywords out like this.
_UNMARKED_EXPORT = b"</rdf:Bag></lr:hierarchicalSubject>\n <digiKam:TagsList><rdf:Seq>"


@dataclass(frozen=True)
class Found:
    """What a format's reader finds in a file, besides the pixels."""

    format: str
    size: tuple[int, int]  # as displayed
    exif: Exif = field(default_factory=Exif)
    orientation: int | None = None  # the EXIF tag's, where the decoder has reset it
    shown_orientation: int | None = None  # what the decoder goes by, where that is not the tag
    xmp: bytes = b""
    iptc: bytes = b""
    caption: str | None = None  # from a field of the format's own
    camera: str | None = None  # these four for formats without EXIF
    taken_at: str | None = None
    position: tuple[float, float] | None = None
    keywords: tuple[str, ...] = ()
    camera_layout: bool = False  # the container is built as cameras build it
    bit_depth: int = 8
    pages: int = 1
    has_alpha: bool = False
    has_video: bool = False
    has_layers: bool = False
    quality: int | None = None
    duration: float | None = None


def describe(found: Found) -> Metadata:
    exif, xmp = found.exif, _embedded_xmp(found.xmp)
    iptc = parse_iptc(found.iptc) if found.iptc else Xmp()
    camera = camera_name(exif.text(Base.Make), exif.text(Base.Model)) or found.camera
    is_scan = is_scanner(exif, camera)
    # A camera digitizes a picture as it takes it, and some write only that time.
    taken_at = exif.taken_at or found.taken_at or (exif.digitized_at if camera and not is_scan else None)
    lat, lon = exif.position or found.position or (xmp.lat, xmp.lon)
    tagged = found.orientation if found.orientation in range(1, 9) else exif.orientation
    orientation = tagged if found.shown_orientation in (None, tagged or 1) else found.shown_orientation
    is_sensed = senses_orientation(exif, camera, taken_at) if orientation == 1 else orientation is not None
    captions = [*xmp.captions, *iptc.captions, exif.text(Base.ImageDescription), found.caption]
    captions += map(exif.windows_text, (Base.XPTitle, Base.XPComment, Base.XPSubject))
    windows_keywords = (exif.windows_text(Base.XPKeywords) or "").split(";")
    stars = exif.main.integer(Base.Rating)
    unedited = found.camera_layout and camera is not None and not shows_editing(exif, found.size, xmp.software)
    return Metadata(
        format=found.format,
        width=found.size[0],
        height=found.size[1],
        taken_at=taken_at,
        lat=lat,
        lon=lon,
        camera=camera,
        orientation=orientation,
        camera_oriented=is_sensed and tagged in (None, orientation),
        camera_original=found.format == "RAW" or unedited,
        is_export=xmp.is_export or _UNMARKED_EXPORT in found.xmp,
        bit_depth=found.bit_depth,
        pages=found.pages,
        has_alpha=found.has_alpha,
        has_video=found.has_video,
        has_layers=found.has_layers,
        quality=found.quality,
        xmp_date=xmp.date or iptc.date,
        scanned_at=scanning_time(exif, xmp.date if xmp.dates_the_file else None) if is_scan else None,
        caption=joined(caption for caption in captions if caption and not is_boilerplate(caption, exif)),
        credits=distinct([*xmp.credits, *iptc.credits, exif.text(Base.Artist), exif.text(Base.Copyright)]),
        keywords=distinct([*xmp.keywords, *iptc.keywords, *windows_keywords, *found.keywords]),
        faces=xmp.faces,
        rating=xmp.rating or (stars if stars in range(1, 6) else None),
        exposure_time=exif.quantity(Base.ExposureTime),
        f_number=exif.quantity(Base.FNumber),
        iso=round(exif.quantity(Base.ISOSpeedRatings) or 0) or None,
        flash=exif.flash,
        duration=found.duration,
    )


def xmp_within(data: bytes) -> bytes:
    """The XMP in a header whose structure is not otherwise read."""
    _, opening, rest = data.partition(b"<x:xmpmeta")
    body, closing, _ = rest.partition(b"</x:xmpmeta>")
    return opening + body + closing if closing else b""


def _embedded_xmp(xmp: bytes) -> Xmp:
    try:
        return parse_xmp(xmp) if xmp else Xmp()
    except UnreadablePhoto:
        return Xmp()  # the picture is still good
