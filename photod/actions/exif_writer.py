"""Writing a date, a position and a size into EXIF, beside whatever the camera wrote."""

import re

import piexif
from PIL.ExifTags import GPS, IFD, Base

from photod.actions.patching import EXIF, TagValue, with_tags
from photod.media.distances import Position
from photod.media.exif import Exif
from photod.media.metadata import Metadata
from photod.media.values import first_moment

_TIME_TAGS = (Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal)
_DIGITIZED_TAGS = (Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized)
_TIME = re.compile(r"(.{19})(?:\.(\d+))?(.\d\d:\d\d)?")
_PARTS_OF_A_SECOND = 10_000  # of arc: three millimetres


def new_block(metadata: Metadata) -> bytes:
    """A TIFF structure with the camera and its settings, for a file whose own EXIF cannot be carried over."""
    main = {Base.Orientation: 1} | ({Base.Model: metadata.camera[:200].encode()} if metadata.camera else {})
    block = piexif.dump({"0th": main})[len(EXIF) + 1 :]
    ratios = {Base.ExposureTime: metadata.exposure_time, Base.FNumber: metadata.f_number}
    settings: dict[int, TagValue] = {
        tag: [(round(value * 10**6), 10**6)] for tag, value in ratios.items() if value and value < 4000
    }
    if metadata.iso:
        settings[Base.ISOSpeedRatings] = min(metadata.iso, 0xFFFF)
    return with_tags(block, IFD.Exif, settings) if settings else block


def with_date_and_position(block: bytes, date: str | None, position: Position | None) -> bytes:
    """The same bytes where they already agree. EXIF has no partial dates, so a year or a day is given by its start."""
    exif = Exif.from_block(block)
    if date and exif.taken_at != first_moment(date):
        time, fraction, offset = _TIME.findall(first_moment(date))[0]
        values = time.replace("-", ":").replace("T", " "), fraction or None, offset or None
        tags: dict[int, TagValue] = dict(zip(_TIME_TAGS, values, strict=True))
        if exif.taken_at and exif.taken_at[:19] == (exif.digitized_at or "")[:19]:  # one wrong clock wrote both
            tags |= zip(_DIGITIZED_TAGS, values, strict=True)
        if not offset:
            tags[Base.OffsetTime] = None  # readers would take it for this time's
        in_thumbnail = IFD.Exif in exif.main.at(exif.main.following)  # the old date must not stay elsewhere
        block = with_tags(block, None, {Base.DateTimeOriginal: None}, drop_following=in_thumbnail)
        block = with_tags(block, IFD.Exif, tags)
    if position and exif.position != position:
        lat, lon = position
        tags = {GPS.GPSVersionID: b"\2\3\0\0", GPS.GPSLatitudeRef: "NS"[lat < 0], GPS.GPSLongitudeRef: "EW"[lon < 0]}
        tags |= {GPS.GPSLatitude: _sexagesimal(lat), GPS.GPSLongitude: _sexagesimal(lon)}
        block = with_tags(block, IFD.GPSInfo, tags)
    return block


def with_size(block: bytes, size: tuple[int, int]) -> bytes:
    """For a picture that has been turned. EXIF that gives no size stays without."""
    if Base.ExifImageWidth not in Exif.from_block(block).capture or max(size) > 0xFFFF:
        return block
    return with_tags(block, IFD.Exif, {Base.ExifImageWidth: size[0], Base.ExifImageHeight: size[1]})


def _sexagesimal(angle: float) -> list[tuple[int, int]]:
    minutes, seconds = divmod(round(abs(angle) * 3600 * _PARTS_OF_A_SECOND), 60 * _PARTS_OF_A_SECOND)
    return [(minutes // 60, 1), (minutes % 60, 1), (seconds, _PARTS_OF_A_SECOND)]
