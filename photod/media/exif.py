"""EXIF directories, parsed by Pillow and read here without trusting any tag's type."""

import io
import math
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import IO, Any

from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2
from PIL.TiffTags import LONG

from photod.media.values import decoded, degrees, iso_date, position, tidy


class Directory:
    """One TIFF directory. A tag that is absent or damaged reads as nothing."""

    def __init__(self, file: IO[bytes] | None = None, offset: int | None = None) -> None:
        """The directory at `offset`, or else the first, of the TIFF structure that starts `file`."""
        self._file = file
        self._tags: Any = {}
        self.offset = self.following = 0
        if file is None:
            return
        with suppress(Exception):  # Pillow raises many types on damaged tags, and the picture is still good
            file.seek(0)
            self._tags = ImageFileDirectory_v2(_standard_header(file.read(16)))
            self.offset = file.seek(self._tags.next if offset is None else offset)
            self._tags.next = 0
            self._tags.load(file)
            self.following = self._tags.next

    def __contains__(self, tag: int) -> bool:
        return tag in self._tags.keys()  # noqa: SIM118 (Pillow's own `in` would decode the value)

    def value(self, tag: int) -> object:
        try:
            return self._tags.get(tag)
        except Exception:
            return None

    def data(self, tag: int) -> bytes:
        value = self.value(tag)
        value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
        if isinstance(value, str):
            return value.encode("latin-1", "replace")  # back to the bytes in the file
        if isinstance(value, tuple) and self._tags.tagtype[tag] == LONG:  # as IPTC is usually declared
            return b"".join(word.to_bytes(4, "little" if self._tags.prefix == b"II" else "big") for word in value)
        return value if isinstance(value, bytes) else b""

    def text(self, tag: int) -> str | None:
        return tidy(decoded(self.data(tag).partition(b"\0")[0]))

    def numbers(self, tag: int) -> list[float]:
        value = self.value(tag)
        values = value if isinstance(value, tuple) else (value,)
        return [float(number) for number in values if hasattr(number, "__float__")]

    def integer(self, tag: int) -> int | None:
        return next((int(number) for number in self.numbers(tag) if math.isfinite(number)), None)

    def at(self, offset: int | None) -> Directory:
        return Directory(self._file if offset else None, offset)


def _standard_header(head: bytes) -> bytes:
    """Olympus and Panasonic RAW files are TIFF under another magic number."""
    if head[:4] in (b"II+\0", b"MM\0+"):
        return head
    return {b"II": b"II*\0", b"MM": b"MM\0*"}[head[:2]] + head[4:8]


@dataclass(frozen=True)
class Exif:
    main: Directory = field(default_factory=Directory)
    capture: Directory = field(default_factory=Directory)
    gps: Directory = field(default_factory=Directory)

    @classmethod
    def from_file(cls, file: IO[bytes]) -> Exif:
        main = Directory(file)
        return cls(main, main.at(main.integer(IFD.Exif)), main.at(main.integer(IFD.GPSInfo)))

    @classmethod
    def from_block(cls, block: bytes) -> Exif:
        start = re.search(rb"II\*\0|MM\0\*", block[:32])  # containers put various prefixes before it
        return cls.from_file(io.BytesIO(block[start.start() :])) if start else cls()

    def text(self, tag: int) -> str | None:
        """Writers disagree on which of the two directories a tag belongs in."""
        return self.capture.text(tag) or self.main.text(tag)

    def quantity(self, tag: int) -> float | None:
        """A positive number, to six digits. Cameras write 0 or 0/0 for a setting that they do not know."""
        numbers = self.capture.numbers(tag) or self.main.numbers(tag)
        return float(f"{numbers[0]:.6g}") if numbers and 0 < numbers[0] < math.inf else None

    @property
    def flash(self) -> bool | None:
        state = self.capture.integer(Base.Flash)
        return None if state is None else bool(state & 1)

    @property
    def orientation(self) -> int | None:
        value = self.main.integer(Base.Orientation)
        return value if value in range(1, 9) else None

    @property
    def taken_at(self) -> str | None:
        return self._time(Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal)

    @property
    def digitized_at(self) -> str | None:
        return self._time(Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized)

    def _time(self, tag: int, fraction_tag: int, offset_tag: int) -> str | None:
        moment = iso_date(self.text(tag))
        if moment is None or len(moment) < 10:
            return None
        if len(moment) != 19:
            return f"{moment}T00:00:00" if len(moment) == 10 else moment
        fraction = re.match("[0-9]{1,9}", self.text(fraction_tag) or "")
        offset = self.text(offset_tag)
        if not offset and iso_date(self.text(Base.DateTime)) in (None, moment):  # some cameras give the zone only once
            offset = self.text(Base.OffsetTime)
        return iso_date(moment + (f".{fraction[0]}" if fraction else "") + (offset or ""))

    @property
    def position(self) -> tuple[float, float] | None:
        lat = self._coordinate(GPS.GPSLatitude, GPS.GPSLatitudeRef)
        return position(lat, self._coordinate(GPS.GPSLongitude, GPS.GPSLongitudeRef))

    def _coordinate(self, tag: int, hemisphere_tag: int) -> float:
        whole, *finer = self.gps.numbers(tag) or [math.nan]
        finer = [0 if math.isnan(part) else part for part in finer]  # unused seconds are often written 0/0
        return degrees([whole, *finer], (self.gps.text(hemisphere_tag) or "")[:1])

    def windows_text(self, tag: int) -> str | None:
        """One of the XP tags that Windows Explorer writes."""
        return tidy(self.main.data(tag).decode("utf-16-le", "ignore"))
