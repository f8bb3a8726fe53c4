"""TIFF directories, entry by entry. Unlike Pillow's reader, this passes over no entry and notes the bytes in use."""

import struct
from dataclasses import dataclass

from photod.media.parts.part import Damaged

ASCII, LONG, UNDEFINED, DIRECTORY = 2, 4, 7, 13
_FORMATS = {1: "B", 2: "B", 3: "H", 4: "I", 5: "II", 6: "b", 7: "B", 8: "h", 9: "i", 10: "ii", 11: "f", 12: "d"}
_FORMATS |= {13: "I", 16: "Q", 17: "q", 18: "Q", 129: "B"}
_MOST_REREADING = 8  # entries of a damaged file can all point at the same bytes


@dataclass(frozen=True)
class DirectoryEntry:
    tag: int
    kind: int
    start: int  # of the value
    size: int
    inline: bool

    @property
    def is_known_kind(self) -> bool:
        return self.kind in _FORMATS


class TiffStructure:
    def __init__(self, data: bytes, order: str | None = None) -> None:
        """Without `order`, the data starts with a TIFF header."""
        self.data = data
        self.order = order or ("<" if data.startswith(b"II") else ">")
        self._is_big = order is None and b"+" in data[2:4]
        self._offset = struct.Struct(self.order + ("Q" if self._is_big else "I"))
        self.used = [(0, 2 * self._offset.size)]
        self._allowance = _MOST_REREADING * len(data)

    @property
    def first(self) -> int:
        return self._offset.unpack_from(self.data, self._offset.size)[0]

    def directory(self, offset: int, base: int = 0) -> tuple[list[DirectoryEntry], int]:
        """Its entries, and the offset of the next directory. `base` is what the offsets of values count from."""
        counter = struct.Struct(self.order + ("Q" if self._is_big else "H"))
        layout = struct.Struct(self.order + ("HHQQ" if self._is_big else "HHII"))
        start = offset + counter.size
        end = start + layout.size * counter.unpack_from(self.data, offset)[0]
        if end > len(self.data):
            raise Damaged
        entries = []
        for index, (tag, kind, count, pointer) in enumerate(layout.iter_unpack(self.read(start, end - start))):
            size = count * struct.calcsize("=" + _FORMATS[kind]) if kind in _FORMATS else self._offset.size
            inline = size <= self._offset.size
            at = start + (index + 1) * layout.size - self._offset.size if inline else base + pointer
            entries.append(DirectoryEntry(tag, kind, at, size, inline))
        self.used.append((offset, end + self._offset.size))
        has_link = end + self._offset.size <= len(self.data)
        return entries, self._offset.unpack_from(self.data, end)[0] if has_link else 0

    def read(self, start: int, size: int) -> bytes:
        """What there is of these bytes."""
        data = self.data[start : start + size] if start >= 0 else b""
        self._allowance -= len(data)
        if self._allowance < 0:
            raise Damaged
        self.used.append((start, start + len(data)))
        return data

    def value(self, entry: DirectoryEntry) -> bytes | tuple[float, ...]:
        """Numbers or, for text and bytes, the bytes. A fraction with 0 below the line counts as 0."""
        data, layout = self.read(entry.start, entry.size), self.order + _FORMATS.get(entry.kind, "B")
        if layout.endswith("B") or len(data) < entry.size:
            return data
        rows = struct.iter_unpack(layout, data)
        return tuple(row[0] if len(row) == 1 else row[1] and row[0] / row[1] for row in rows)

    def integers(self, entry: DirectoryEntry | None) -> list[int]:
        return [number for number in self.value(entry) if isinstance(number, int)] if entry else []
