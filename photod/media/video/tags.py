"""The date, place, camera and words of a video, from the many places where makers put them."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import IO

from photod.media.boxes import boxes_between
from photod.media.cameras import camera_name, is_phone
from photod.media.describe import Found, xmp_within
from photod.media.exif import Exif
from photod.media.limits import MAX_XMP_BYTES
from photod.media.values import decoded, degrees, distinct, iso_date, joined, position, tidy

_STREAM_HEAD_BYTES = 2**18
_UNSET_CLOCKS = ("1904-01-01", "1970-01-01")
# Boxes of Nikon, Panasonic, Fujifilm, Canon, GoPro, Olympus, Pentax, Kodak and others, whose clocks have no zone.
_MAKERS_BOXES = (b"NCDT", b"PANA", b"MVTG", b"CNTH", b"GPMF", b"FIRM", b"OLYM", b"PENT", b"TAGS", b"QVMI")
_CAMERA_IN_COMMENT = re.compile(
    r"(?:EASTMAN )?(?:NIKON|Panasonic|OLYMPUS|FUJIFILM|KODAK|PENTAX|CASIO|SANYO|RICOH|LEICA|MINOLTA) [-\w ]{1,40}"
)
_ISO_6709 = re.compile(r"([-+])(\d\d)(\d\d)?(\d\d)?(\.\d+)?([-+])(\d{3})(\d\d)?(\d\d)?(\.\d+)?(?![\d.])", re.ASCII)
_DECIMAL_DEGREES = re.compile(r"([-+]\d{1,2}(?:\.\d+)?)([-+]\d{1,3}(?:\.\d+)?)(?![\d.])", re.ASCII)
_SONY_DATE = re.compile(rb'<CreationDate value="([^"]{1,40})"')
_SONY_DEVICE = re.compile(rb'<Device manufacturer="([^"]{1,40})" modelName="([^"]{1,40})"')
_AVCHD_RECORDS = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_AVCHD_MAKES = {b"\x01\x03": "Panasonic", b"\x01\x08": "Sony", b"\x10\x11": "Canon", b"\x11\x04": "JVC"}


def find_tags(found: Found, file: IO[bytes], container_tags: Mapping[str, str], codec: str) -> Found:
    """Add to `found` what the file says. `container_tags` are those that FFmpeg reads."""
    tags = {
        key.lower().removeprefix("com.apple.quicktime.").removeprefix("com.android."): text
        for key, value in container_tags.items()
        if (text := tidy(value))
    }
    file.seek(0)
    header = _user_data(file) if found.format == "MP4" else file.read(_STREAM_HEAD_BYTES)
    _, marker, block = header.partition(b"Exif\0\0")  # of the thumbnail that Canon, Panasonic and others embed
    exif = Exif.from_block(block) if marker else Exif()
    makers_date, makers_camera = _avchd(header) if found.format == "MTS" else _sony_xml(header)
    comment = tags.get("comment", "")
    camera = (
        camera_name(tags.get("make") or tags.get("maker") or tags.get("manufacturer"), tags.get("model"))
        or makers_camera
        or (" ".join(comment.split()) if _CAMERA_IN_COMMENT.fullmatch(comment) else None)
    )
    from_camera = codec == "mjpeg" or (camera and not is_phone(camera)) or any(box in header for box in _MAKERS_BOXES)
    return replace(
        found,
        exif=exif,
        xmp=xmp_within(header),
        taken_at=_taken_at(tags, makers_date, clock_is_local=found.format == "AVI" or bool(from_camera)),
        camera=camera,
        position=_position(tags.get("location.iso6709") or tags.get("location") or ""),
        caption=joined(tags.get(key) for key in ("title", "description")),
        keywords=distinct(tags.get("keywords", "").split(",")),
    )


def _user_data(file: IO[bytes]) -> bytes:
    """The boxes in which an MP4 has whatever is not sound or picture, joined."""
    boxes = list(boxes_between(file, 0, file.seek(0, 2)))
    movie = next(box for box in boxes if box.kind == b"moov")
    data = b""
    for box in [*boxes_between(file, movie.body, movie.end), *boxes]:
        if box.kind in (b"udta", b"meta", b"uuid"):
            file.seek(box.body)
            data += file.read(min(box.end - box.body, MAX_XMP_BYTES - len(data)))
    return data


def _taken_at(tags: Mapping[str, str], makers_date: str | None, clock_is_local: bool) -> str | None:
    """The date of recording where there is one, else the container's own, which each export renews.

    The container's should be UTC, and phones and programs keep to that. Cameras write their clock's time.
    """
    stated = [tags.get("creationdate"), makers_date, tags.get("date"), tags.get("date_recorded")]
    dates = [(date, text) for text in stated if text and (date := iso_date(text))]
    if precise := next(((date, text) for date, text in dates if len(date) >= 19), None):
        return _as_utc(precise[0]) if precise[1].endswith("Z") else precise[0]
    written = iso_date(tags.get("creation_time"))
    if written is None or len(written) < 19 or written.startswith(_UNSET_CLOCKS):
        return next((f"{date}T00:00:00" for date, _ in dates if len(date) == 10), None)
    zoned = iso_date(written[:19] + tags.get("com.samsung.android.utc_offset", ""))
    if zoned and (zone := datetime.fromisoformat(zoned).tzinfo):
        return datetime.fromisoformat(_as_utc(written)).astimezone(zone).isoformat()
    return written[:19] if clock_is_local else _as_utc(written)


def _as_utc(moment: str) -> str:
    return f"{moment[:19]}Z"


def _position(text: str) -> tuple[float, float] | None:
    """ISO 6709: nearly always decimal degrees, but minutes and seconds may follow the degrees without a mark."""
    if match := _DECIMAL_DEGREES.match(text):
        return position(float(match[1]), float(match[2]))
    if match := _ISO_6709.match(text):
        return position(_angle(*match.groups()[:5]), _angle(*match.groups()[5:]))
    return None


def _angle(sign: str, *fields: str | None) -> float:
    *whole, fraction = fields
    parts = [float(field) for field in whole if field]
    parts[-1] += float(fraction or 0)
    return degrees(parts, "S" if sign == "-" else "N")


def _sony_xml(header: bytes) -> tuple[str | None, str | None]:
    """The date and camera in the note that Sony adds to XAVC files."""
    date, device = _SONY_DATE.search(header), _SONY_DEVICE.search(header)
    return decoded(date[1]) if date else None, tidy(camera_name(*map(decoded, device.groups()))) if device else None


def _avchd(header: bytes) -> tuple[str | None, str | None]:
    """The date and camera that a camcorder writes before each key frame, as records of a tag and four bytes."""
    payload = b"".join(header[at + 8 : at + 192] for at in range(0, len(header), 192))  # without packet headers
    data = payload.partition(_AVCHD_RECORDS)[2][:2048].replace(b"\0\0\3", b"\0\0")  # H.264's escape
    records = {data[at]: data[at + 1 : at + 5] for at in range(1, min(len(data), 5 * int.from_bytes(data[:1])), 5)}
    model = decoded(b"".join(records.get(tag, b"") for tag in (0xE4, 0xE5, 0xE6)).partition(b"\0")[0])
    camera = camera_name(_AVCHD_MAKES.get(records.get(0xE0, b"")[:2]), tidy(model))
    stamp = records.get(0x18, b"") + records.get(0x19, b"")
    if len(stamp) < 8:
        return None, camera
    # The zone is left out: makers differ on whether it includes summer time, and the time is local either way.
    return "{:02x}{:02x}-{:02x}-{:02x}T{:02x}:{:02x}:{:02x}".format(*stamp[1:]), camera
