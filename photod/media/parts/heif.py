"""The parts of HEIF and AVIF files: boxes, items, item properties, and data that no item claims."""

import io
import struct
from collections.abc import Iterator

from photod.media.boxes import IsoBox, boxes_between
from photod.media.heif_items import Item, ItemTable
from photod.media.parts.part import Content, Damaged, Part, leftover_parts, opaque_parts
from photod.media.parts.photoshop import iptc_parts
from photod.media.parts.tiff import exif_parts
from photod.media.parts.xmp import xmp_parts

_CONTAINERS = {b"meta": 4, b"iprp": 0, b"ipco": 0}  # the bytes of each before its children
_ONE_OF_EACH = (b"ftyp", b"hdlr", b"dinf", b"pitm", b"iinf", b"iref", b"iloc", b"idat", b"grpl", *_CONTAINERS)
_ABOUT_THE_PICTURE = frozenset(
    b"ipma ispe pixi colr hvcC av1C avcC jpgC irot imir clap pasp auxC rloc clli mdcv amve a1op a1lx lsel".split()
)
_PICTURES = (b"hvc1", b"av01", b"avc1", b"jpeg", b"j2k1", b"vvc1", b"unci", b"grid", b"iovl", b"iden")
_ALPHA = (b"urn:mpeg:hevc:2015:auxid:1", b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha")
_CLIPS = (b"moov", b"mpvd")
_CODING_MARGIN = 64  # pixels that an encoder may add to a side and crop off again
_MOST_REREADING = 4  # the items of a damaged file can all claim the same bytes


def heif_parts(data: bytes) -> Iterator[Part]:
    table = ItemTable(io.BytesIO(data))
    used = [(start, start + size) for item in table.items.values() for start, size in item.extents]
    if sum(end - start for start, end in used) > _MOST_REREADING * len(data):
        raise Damaged
    yield from _item_parts(table)
    seen = set()
    for box, parent in _boxes(data, 0, len(data), b""):
        is_expected = box.kind in _ONE_OF_EACH and box.kind not in seen
        seen.add(box.kind)
        if box.kind in (b"mdat", b"idat") or box.kind in _CONTAINERS:
            used.append((box.start, box.body + _CONTAINERS.get(box.kind, 0)))
            continue
        used.append((box.start, box.end))
        if not is_expected and not (box.kind in _ABOUT_THE_PICTURE and parent in (b"iprp", b"ipco")):
            payload = data[box.body : box.end]
            is_clip = box.kind in _CLIPS or b"MotionPhoto_Data" in payload
            name = "its embedded video" if is_clip else f"its {box.kind.decode('latin-1').strip()} box"
            yield from opaque_parts(payload, name, personal=is_clip or box.kind == b"udes")
    yield from leftover_parts(data, used, "data that belongs to none of its items")


def _boxes(data: bytes, start: int, end: int, parent: bytes) -> Iterator[tuple[IsoBox, bytes]]:
    """Each whole box with the type of its parent, down to the items' properties."""
    for box in boxes_between(io.BytesIO(data), start, end):
        if box.end <= end:
            yield box, parent
            if box.kind in _CONTAINERS:
                yield from _boxes(data, box.body + _CONTAINERS[box.kind], box.end, box.kind)


def _item_parts(table: ItemTable) -> Iterator[Part]:
    items = dict(table.items)
    primary = next(number for number, item in items.items() if item is table.primary)
    shown = _shown(items, primary)
    maps = {number for number, item in items.items() if b"auxl" in item.references or item.kind == b"tmap"}
    maps = _with_tiles(items, maps, b"tmap")
    is_cropped = _is_cropped(table.primary)
    for number, item in items.items():
        if number in shown and item.kind != b"tmap":
            if is_cropped:
                yield Part("item", Content.of(table.data(item)), "picture outside its crop")
        elif item.kind == b"Exif":
            yield from exif_parts(table.data(item)[4:])
        elif item.kind == b"iptc":
            yield from iptc_parts(table.data(item))
        elif item.kind == b"mime":
            yield from xmp_parts(table.data(item), "its mime item")
        elif number in maps:
            yield Part("item", Content.of(table.data(item)), "its gain map or depth map")
        elif item.kind in _PICTURES:
            yield Part("item", Content.of(table.data(item)), "its second picture", personal=True)
        else:
            yield from opaque_parts(table.data(item), f"its {item.kind.decode('latin-1').strip()} item")


def _shown(items: dict[int, Item], primary: int) -> set[int]:
    """The items that make up the picture, its transparency and its thumbnails."""
    base = items[primary].references.get(b"dimg", [])[:1] if items[primary].kind == b"tmap" else []
    shown = _with_tiles(items, {primary, *base})
    for number, item in items.items():
        is_alpha = any(content[4:].partition(b"\0")[0] in _ALPHA for content in item.contents(b"auxC"))
        if shown.intersection(item.references.get(b"auxl" if is_alpha else b"thmb", ())):
            shown.add(number)
    return _with_tiles(items, shown)


def _with_tiles(items: dict[int, Item], numbers: set[int], *further_kinds: bytes) -> set[int]:
    found, waiting = set(numbers), list(numbers)
    for number in waiting:
        if number in items and items[number].kind in (b"grid", b"iden", *further_kinds):
            tiles = set(items[number].references.get(b"dimg", ())) - found
            found |= tiles
            waiting += tiles
    return found


def _is_cropped(item: Item) -> bool:
    for crop in item.contents(b"clap"):
        width, height = struct.unpack_from(">4xII", item.contents(b"ispe")[0])
        across, across_unit, down, down_unit = struct.unpack_from(">4I", crop)
        return max(width - across / (across_unit or 1), height - down / (down_unit or 1)) > _CODING_MARGIN
    return False
