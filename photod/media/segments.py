"""The marker segments that come before a JPEG's picture data."""

import io
import re
import struct
from dataclasses import dataclass

from photod.errors import UnreadablePhoto
from photod.media.exif import Directory
from photod.media.limits import CUT_SHORT

MAGIC, END = b"\xff\xd8\xff", b"\xff\xd9"
PREVIEW, OTHER_VIEW = 1, 2  # kinds of embedded picture
APP0, APP1, APP2, APP13 = 0xE0, 0xE1, 0xE2, 0xED
_QUANTISATION, _START_OF_SCAN, _RESTART_INTERVAL = 0xDB, 0xDA, 0xDD
_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xda-\xfe]")  # searched for, since junk between segments is common
_MARKER_OR_END = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_MAX_SEGMENTS = 10_000
_MULTI_PICTURE, _ENTRIES = b"MPF\0", 0xB002
_STANDARD_LUMINANCE_SUM = 3688  # of the table in annex K of the standard, which is quality 50


@dataclass(frozen=True)
class FrameHeader:
    size: tuple[int, int]
    bit_depth: int
    channels: int
    progressive: bool
    unit: tuple[int, int]  # the size of the blocks in which the channels take turns


@dataclass(frozen=True)
class EmbeddedPicture:
    """An entry in the multi-picture index."""

    kind: int  # 1 a preview, 2 another view (stereo, panorama), 3 the primary, else a gain or depth map
    start: int
    end: int


class Segments:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.spans: list[tuple[int, int, int]] = []  # marker, start and end of the payload
        at = 2
        while not self.spans or self.spans[-1][0] != _START_OF_SCAN:
            marker = _MARKER.search(data, at)
            if marker is None:
                raise UnreadablePhoto(CUT_SHORT)
            if len(self.spans) > _MAX_SEGMENTS:
                raise UnreadablePhoto(f"the JPEG is damaged: more than {_MAX_SEGMENTS} segments")
            start = marker.end()
            at = start + int.from_bytes(data[start : start + 2])
            self.spans.append((data[start - 1], start + 2, at))

    @property
    def scan_start(self) -> int:
        """Where the picture's data starts."""
        return self.spans[-1][2]

    def payloads(self, marker: int, prefix: bytes = b"") -> list[bytes]:
        return [
            self.data[start + len(prefix) : end]
            for found, start, end in self.spans
            if found == marker and self.data.startswith(prefix, start)
        ]

    def first(self, marker: int, prefix: bytes) -> bytes:
        return next(iter(self.payloads(marker, prefix)), b"")

    def frame(self) -> FrameHeader:
        for marker, start, end in self.spans:
            if marker in _FRAMES and start + 6 <= end:
                bit_depth, height, width, channels = struct.unpack_from(">BHHB", self.data, start)
                if width and height:
                    across, down = divmod(max(self.data[start + 7 : end : 3], default=0), 16)
                    unit = 8 * max(1, across), 8 * max(1, down)
                    return FrameHeader((width, height), bit_depth, channels, marker & 3 == 2, unit)
        raise UnreadablePhoto("the JPEG is damaged: it does not give its size")

    def restart_interval(self) -> int:
        """The units between restart markers; 0 if there are none."""
        return int.from_bytes(self.first(_RESTART_INTERVAL, b"")[:2])

    def resized_header(self, width: int, height: int) -> bytes:
        """The segments that a sequential decoder needs, declaring another size."""
        parts = [MAGIC[:2]]
        for marker, start, end in self.spans:
            if marker in _FRAMES:
                parts += [
                    self.data[start - 4 : start + 1],
                    struct.pack(">HH", height, width),
                    self.data[start + 5 : end],
                ]
            elif marker < APP0:
                parts.append(self.data[start - 4 : end])
        return b"".join(parts)[:-3] + b"\0\x3f\0"

    def profile(self) -> bytes:
        return b"".join(part[2:] for part in sorted(self.payloads(APP2, b"ICC_PROFILE\0")))

    def quality(self) -> int | None:
        """libjpeg's scaling of the standard luminance table, run backwards."""
        table = self.first(_QUANTISATION, b"\0")[:64]
        if len(table) < 64:
            return None
        percent = 100 * sum(table) / _STANDARD_LUMINANCE_SUM
        if max(table) <= 1:
            return 100
        return round(100 - percent / 2 if percent <= 100 else 5000 / percent)

    def with_standard_scan_header(self) -> bytes:
        """Samsung's phones write zeros in fields that a sequential JPEG does not use, which draws a warning."""
        end = self.spans[-1][2]
        if self.data[end - 3 : end] != b"\0\0\0":
            return self.data
        return self.data[: end - 2] + b"\x3f" + self.data[end - 1 :]

    def without_luminance_detail(self) -> bytes:
        """A progressive JPEG less its scans of luminance detail: most of the work, and unused at 1/8 scale."""
        data = self.data
        at = self.spans[-1][1] - 4
        header = bytearray(data[:at])
        luminance = next(data[start + 6 : start + 7] for marker, start, _ in self.spans if marker in _FRAMES)
        for marker, start, end in self.spans:
            if marker == _QUANTISATION and end - start > 64 and data[start] == 0:
                header[start + 4] = 0  # a zero here stops libjpeg from blurring to make up for the missing scans
        kept = [bytes(header)]
        for _ in range(_MAX_SEGMENTS):
            following = _MARKER_OR_END.search(data, at + 2 + int.from_bytes(data[at + 2 : at + 4]))
            if following is None:
                break
            is_luminance_scan = data[at + 1] == _START_OF_SCAN and data[at + 4 : at + 6] == b"\1" + luminance
            if not (is_luminance_scan and data[at + 7 : at + 8] != b"\0"):
                kept.append(data[at : following.start()])
            if following[0] == END:
                return b"".join([*kept, END])
            at = following.start()
        return data

    def pictures(self) -> list[EmbeddedPicture]:
        for marker, start, end in self.spans:
            if marker == APP2 and self.data.startswith(_MULTI_PICTURE, start):
                base = start + len(_MULTI_PICTURE)
                entries = Directory(io.BytesIO(self.data[base:end])).data(_ENTRIES)
                layout = "<III4x" if self.data.startswith(b"II", base) else ">III4x"
                return [
                    EmbeddedPicture(
                        attributes >> 16 & 0xFF, offset and base + offset, (offset and base + offset) + length
                    )
                    for attributes, length, offset in struct.iter_unpack(layout, entries[: len(entries) // 16 * 16])
                ]
        return []
