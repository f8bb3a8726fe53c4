"""The parts of a TIFF file, and of the EXIF block that other formats embed."""

import re
from collections.abc import Iterator

from PIL.ExifTags import IFD, Base

from photod.media.limits import MAX_PAGES
from photod.media.parts.directories import ASCII, DirectoryEntry, TiffStructure
from photod.media.parts.maker_notes import maker_note_parts
from photod.media.parts.part import Content, Damaged, Part, Reader, leftover_parts, opaque_parts, or_whole
from photod.media.parts.photoshop import iptc_parts, resource_parts
from photod.media.parts.tags import ORIENTATION, TagValue, tag_name, tag_parts
from photod.media.parts.xmp import xmp_parts
from photod.media.values import decoded

_EMBEDDED: dict[int, Reader] = {
    Base.XMLPacket: xmp_parts,
    Base.IPTCNAA: iptc_parts,
    Base.ImageResources: resource_parts,
}
_POINTERS = (IFD.Exif, IFD.GPSInfo, IFD.Interop)
_PICTURE_DATA = (
    (Base.StripOffsets, Base.StripByteCounts),
    (Base.TileOffsets, Base.TileByteCounts),
    (Base.JpegIFOffset, Base.JpegIFByteCount),
)
_PHOTOSHOP_LAYERS = 37724
_REDUCED = 1  # a bit of NewSubfileType
_ALIGNMENT = 15
_UNSPECIFIED, _COLOUR_AND_ALPHA = 0, 1  # a value of ExtraSamples; the extra samples that a decoder shows


def exif_parts(block: bytes) -> Iterator[Part]:
    header = re.search(rb"II\*\0|MM\0\*", block[:32])  # containers put various prefixes before it
    if header is None:
        return opaque_parts(block.removeprefix(b"Exif"), "its damaged EXIF")
    return or_whole(_Walk(block[header.start() :], is_file=False).parts(), block, "its damaged EXIF")


def tiff_parts(data: bytes) -> Iterator[Part]:
    walk = _Walk(data, is_file=True)
    yield from walk.parts()
    yield from leftover_parts(data, walk.structure.used, "data outside its TIFF directories", _ALIGNMENT)


class _Walk:
    def __init__(self, data: bytes, is_file: bool) -> None:
        self.structure = TiffStructure(data)
        self._is_file = is_file
        self._seen: set[int] = set()

    def parts(self) -> Iterator[Part]:
        waiting = [self.structure.first]
        for number, offset in enumerate(waiting):
            if number > MAX_PAGES:
                raise Damaged
            entries, following = self._directory(offset)
            by_tag = {entry.tag: entry for entry in entries}
            waiting += filter(None, [following, *self.structure.integers(by_tag.get(Base.SubIFDs))])
            yield from self._picture_parts(by_tag, number)
            tags: dict[str, TagValue] = {}
            yield from self._gather(entries, tags, in_gps=False)
            if number:
                tags.pop("DateTime", None)
            yield from (part for part in tag_parts(tags) if not number or part.key != ORIENTATION)

    def _directory(self, offset: int) -> tuple[list[DirectoryEntry], int]:
        """Nothing for one that has been visited, or that an editor dropped and left a pointer to."""
        if offset in self._seen or not 0 < offset < len(self.structure.data) - 1:
            return [], 0
        self._seen.add(offset)
        return self.structure.directory(offset)

    def _picture_parts(self, entries: dict[int, DirectoryEntry], number: int) -> Iterator[Part]:
        def integers(tag: int) -> list[int]:
            return self.structure.integers(entries.get(tag))

        spans = [span for tags in _PICTURE_DATA for span in zip(*map(integers, tags), strict=False)]
        is_thumbnail = any(kind & _REDUCED for kind in integers(Base.NewSubfileType)) or not self._is_file
        extra = integers(Base.ExtraSamples)
        has_channels = self._is_file and (len(extra) > _COLOUR_AND_ALPHA or _UNSPECIFIED in extra)
        if spans and (has_channels or (number and not is_thumbnail)):
            content = Content.of(b"".join(self.structure.read(*span) for span in spans))
            yield Part("page", (number, content), "its further pages" if number else "its extra channels", True)
        else:
            self.structure.used += [(start, start + size) for start, size in spans]

    def _gather(self, entries: list[DirectoryEntry], tags: dict[str, TagValue], in_gps: bool) -> Iterator[Part]:
        """Collect plain tags in `tags`, and yield the parts of the others."""
        structure = self.structure
        for entry in entries:
            if entry.tag in _POINTERS:
                for offset in structure.integers(entry)[:1]:
                    yield from self._gather(self._directory(offset)[0], tags, entry.tag == IFD.GPSInfo)
            elif entry.tag in _EMBEDDED:
                yield from _EMBEDDED[entry.tag](structure.read(entry.start, entry.size))
            elif entry.tag == Base.MakerNote:
                yield from maker_note_parts(structure, entry)
            elif entry.tag == _PHOTOSHOP_LAYERS:
                yield from opaque_parts(structure.read(entry.start, entry.size), "its layers", personal=True)
            elif entry.tag != Base.SubIFDs:
                name, raw = tag_name(entry.tag, in_gps), structure.value(entry)
                is_text = entry.kind == ASCII and isinstance(raw, bytes) and not name.startswith("XP")
                value = decoded(raw) if is_text and isinstance(raw, bytes) else raw
                if tags.setdefault(name, value) != value:  # given twice
                    yield from tag_parts({name: value})
