"""The table of items in a HEIF or AVIF file: pictures, tiles, thumbnails and metadata (ISO/IEC 23008-12)."""

import io
from collections import defaultdict
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from photod.errors import UnreadablePhoto
from photod.media.boxes import boxes_between, top_level_boxes
from photod.media.limits import CUT_SHORT

_MOST_EXTENTS = 65_536  # in one file; a photo of 200 megapixels has under a thousand
_DAMAGED = "the HEIF data is damaged"
_ORIENTATIONS = ((1, 8, 3, 6), (4, 5, 2, 7))  # EXIF's, by anticlockwise quarters: then plain, or flipped top to bottom


class Association(NamedTuple):
    place: int  # in the table's properties, from 1
    essential: bool


@dataclass
class Item:
    kind: bytes = b""  # hvc1, av01, grid, Exif, mime and so on
    extents: list[tuple[int, int]] = field(default_factory=list)  # start and length in the file
    properties: list[tuple[bytes, bytes]] = field(default_factory=list)  # type and content, in order of use
    references: dict[bytes, list[int]] = field(default_factory=dict)  # the ids that it points to, by type
    associations: list[Association] = field(default_factory=list)  # where its properties are stored
    offset_fields: list[tuple[int, int]] = field(default_factory=list)  # start and width of what places its data

    @property
    def orientation(self) -> int:
        """The EXIF orientation that its turns and mirrors amount to."""
        quarters, is_flipped = 0, False
        for kind, content in self.properties:
            if kind == b"irot":
                quarters += -content[0] if is_flipped else content[0]
            elif kind == b"imir":  # left to right is top to bottom after half a turn
                quarters, is_flipped = quarters + 2 * content[0], not is_flipped
        return _ORIENTATIONS[is_flipped][quarters % 4]

    def contents(self, kind: bytes) -> list[bytes]:
        """Of its properties of one type."""
        return [content for name, content in self.properties if name == kind]


class _Numbers:
    """Reads big-endian numbers in turn from a box that begins with a version and flags."""

    def __init__(self, content: bytes) -> None:
        self._stream = io.BytesIO(content)
        self.version, self.flags = self(1), self(3)

    def __call__(self, width: int) -> int:
        if len(data := self._stream.read(width)) < width:
            raise UnreadablePhoto(_DAMAGED)
        return int.from_bytes(data)

    @property
    def position(self) -> int:
        return self._stream.tell()


class ItemTable:
    def __init__(self, file: IO[bytes]) -> None:
        """Refuses a file that ends before an item does. A bare sequence of frames has no items."""
        self._file = file
        self.items: dict[int, Item] = defaultdict(Item)
        start, end = top_level_boxes(file).get(b"meta", (0, 0))
        boxes = {box.kind: box for box in boxes_between(file, start + 12, end)}
        content = {kind: self._read(box.body, min(box.end, end) - box.body) for kind, box in boxes.items()}
        self.primary_id = int.from_bytes(content.get(b"pitm", b"")[4:])
        self.primary = self.items[self.primary_id]
        self.properties: list[tuple[bytes, bytes]] = []
        self.association_format = (0, 0)  # the version and flags of `ipma`
        if b"iinf" in content and b"iloc" in content:
            self._read_kinds(content[b"iinf"])
            inline_start = boxes[b"idat"].body if b"idat" in boxes else 0
            self._read_extents(_Numbers(content[b"iloc"]), boxes[b"iloc"].body, inline_start)
            self._read_references(content.get(b"iref", bytes(4)))
            self._read_properties(_children(content.get(b"iprp", b"")))

    def data(self, item: Item) -> bytes:
        return b"".join(self._read(*extent) for extent in item.extents)

    def _read(self, start: int, length: int) -> bytes:
        self._file.seek(start)
        return self._file.read(max(0, length))

    def _read_kinds(self, content: bytes) -> None:
        for _, entry in _children(content[6 if content[:1] == b"\0" else 8 :]):
            number = _Numbers(entry)
            item = self.items[number(4 if number.version > 2 else 2)]
            item.kind = number(6).to_bytes(6)[2:] if number.version > 1 else b""

    def _read_extents(self, number: _Numbers, own_start: int, inline_start: int) -> None:
        size, id_width, total = self._file.seek(0, io.SEEK_END), 4 if number.version > 1 else 2, 0
        (offset_width, length_width), (base_width, index_width) = divmod(number(1), 16), divmod(number(1), 16)
        for _ in range(number(id_width)):
            item = self.items[number(id_width)]
            method = number(2) & 15 if number.version else 0
            in_other_file, base_at, base, count = number(2), number.position, number(base_width), number(2)
            fields = [(own_start + base_at, base_width)]
            if (total := total + count) > _MOST_EXTENTS:
                raise UnreadablePhoto(_DAMAGED)
            for _ in range(count):
                number(index_width if number.version else 0)
                fields.append((own_start + number.position, offset_width))
                start, length = base + number(offset_width) + (inline_start if method else 0), number(length_width)
                if method < 2 and not in_other_file:
                    item.extents.append((start, length or size - start))
            if not (method or in_other_file):
                item.offset_fields = fields[:1] if base else fields[1:]
            if any(start + length > size for start, length in item.extents):
                raise UnreadablePhoto(CUT_SHORT)

    def _read_references(self, content: bytes) -> None:
        width = 4 if content[:1] != b"\0" else 2
        for kind, entry in _children(content[4:]):
            number = _Numbers(bytes(4) + entry)
            item = self.items[number(width)]
            item.references.setdefault(kind, []).extend(number(width) for _ in range(number(2)))

    def _read_properties(self, boxes: list[tuple[bytes, bytes]]) -> None:
        self.properties = _children(dict(boxes).get(b"ipco", b""))
        for number in (_Numbers(content) for kind, content in boxes if kind == b"ipma"):
            self.association_format, width = (number.version, number.flags), 1 + (number.flags & 1)
            for _ in range(number(4)):
                item = self.items[number(4 if number.version else 2)]
                for essential, place in [divmod(number(width), 2 ** (8 * width - 1)) for _ in range(number(1))]:
                    if 0 < place <= len(self.properties):
                        item.associations.append(Association(place, bool(essential)))
                        item.properties.append(self.properties[place - 1])


def _children(content: bytes) -> list[tuple[bytes, bytes]]:
    return [(box.kind, content[box.body : box.end]) for box in boxes_between(io.BytesIO(content), 0, len(content))]
