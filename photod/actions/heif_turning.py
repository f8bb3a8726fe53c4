"""Turning a HEIF or AVIF picture in its container, by the property `irot`. The coded picture is not touched."""

import io
from collections.abc import Iterable

from photod.actions.patching import CannotPatch, oriented_block, oriented_xmp
from photod.errors import UnreadablePhoto
from photod.media.boxes import IsoBox, boxes_between
from photod.media.exif import Exif
from photod.media.heif_items import Association, Item, ItemTable

_BOX_HEADER = 8
_FULL_BOX_HEADER = 12  # with a version and flags
_FIXED_IN_PLACE = (b"moov", b"sefd")  # a track's tables and Samsung's trailer hold offsets of their own
_MOST_NARROW_PLACES = 127


def turned_heif(data: bytes, degrees: int, orientation: int) -> bytes:
    """Turn the primary picture clockwise, with its thumbnails and maps. `orientation` is the resulting EXIF value."""
    try:
        table = ItemTable(io.BytesIO(data))
        new = bytearray(data)
        _echo(table, new, orientation)
        _turn_items(table, degrees // 90, is_avif=b"avif" in data[:64])
        return _with_properties(table, new)
    except (UnreadablePhoto, LookupError, OverflowError) as error:
        raise CannotPatch from error


def _echo(table: ItemTable, data: bytearray, orientation: int) -> None:
    """Bring the orientation in EXIF and XMP into line, where they give one. Some programs read only that."""
    for item in table.items.values():
        if len(item.extents) == 1 and table.primary_id in item.references.get(b"cdsc", ()):
            old = new = table.data(item)
            if item.kind == b"mime":
                new = oriented_xmp(old, orientation)
            elif item.kind == b"Exif" and Exif.from_block(block := old[4 + int.from_bytes(old[:4]) :]).orientation:
                new = old.removesuffix(block) + oriented_block(block, orientation)
            start, length = item.extents[0]
            data[start : start + length] = new


def _turn_items(table: ItemTable, quarters: int, is_avif: bool) -> None:
    turned = _turning_together(table)
    wanted = {id_: _turned_irot(table.items[id_], quarters) for id_ in turned}
    for item in table.items.values():
        if item.kind == b"tmap" and turned.issuperset(item.references.get(b"dimg", ())) and quarters % 2:
            _swap_sides(table, item, is_avif)
    for id_, content in sorted(wanted.items()):
        item = table.items[id_]
        kinds = [table.properties[each.place - 1][0] for each in item.associations]
        if b"irot" not in kinds:
            # Readers expect a crop, then a turn, then a mirror.
            at = kinds.index(b"imir") if b"imir" in kinds else len(kinds)
            item.associations.insert(at, Association(_added(table, b"irot", content), essential=True))
            continue
        at = kinds.index(b"irot")
        place = item.associations[at].place
        if all(wanted.get(other) == content for other in _users(table, place)):
            table.properties[place - 1] = (b"irot", content)  # so that the file need not grow
        else:
            item.associations[at] = Association(_added(table, b"irot", content), essential=True)


def _turning_together(table: ItemTable) -> set[int]:
    """The primary picture, its gain map, and the thumbnails, depth maps and alpha planes of those."""
    pictures = {table.primary_id}
    for item in table.items.values():
        if item.kind == b"tmap" and table.primary_id in (inputs := item.references.get(b"dimg", [])):
            pictures.update(inputs)
    return pictures | {
        id_
        for id_, item in table.items.items()
        if not pictures.isdisjoint(item.references.get(b"thmb", []) + item.references.get(b"auxl", []))
    }


def _turned_irot(item: Item, quarters: int) -> bytes:
    """`irot` counts anticlockwise, and a mirror that follows it reverses its sense."""
    kinds = [kind for kind, _ in item.properties]
    later = kinds[kinds.index(b"irot") :] if b"irot" in kinds else kinds
    old = next(iter(item.contents(b"irot")), b"\0")[0]
    return bytes([(old + (quarters if later.count(b"imir") % 2 else -quarters)) % 4])


def _swap_sides(table: ItemTable, item: Item, is_avif: bool) -> None:
    """The HDR picture is derived from turned inputs, so its sides swap. libavif wants them as the base is coded."""
    for at, association in enumerate(item.associations):
        kind, content = table.properties[association.place - 1]
        if kind == b"ispe" and not is_avif:
            swapped = content[:4] + content[8:12] + content[4:8]
            item.associations[at] = association._replace(place=_added(table, kind, swapped))


def _users(table: ItemTable, place: int) -> Iterable[int]:
    return (id_ for id_, item in table.items.items() if any(each.place == place for each in item.associations))


def _added(table: ItemTable, kind: bytes, content: bytes) -> int:
    table.properties.append((kind, content))
    return len(table.properties)


def _with_properties(table: ItemTable, data: bytearray) -> bytes:
    """Write the table's properties back, and move the offsets of whatever that pushes along."""
    file = io.BytesIO(data)
    boxes = list(boxes_between(file, 0, len(data)))
    meta = next(box for box in boxes if box.kind == b"meta")
    old = {box.kind: box for box in boxes_between(file, meta.start + _FULL_BOX_HEADER, meta.end)}[b"iprp"]
    new = _box(b"iprp", _box(b"ipco", b"".join(_box(*each) for each in table.properties)) + _associations(table))
    growth = len(new) - (old.end - old.start)
    _resize(data, meta, growth)
    padding = next((box for box in boxes if box.start == meta.end and box.kind == b"free"), None)
    if padding and 0 <= growth <= padding.end - padding.body:
        _resize(data, padding, -growth)
        del data[padding.end - growth : padding.end]
    elif growth:
        if any(box.kind in _FIXED_IN_PLACE for box in boxes):
            raise CannotPatch
        for item in table.items.values():
            for at, width in item.offset_fields if item.extents and item.extents[0][0] >= old.end else ():
                data[at : at + width] = (int.from_bytes(data[at : at + width]) + growth).to_bytes(width)
    data[old.start : old.end] = new
    return bytes(data)


def _associations(table: ItemTable) -> bytes:
    """The box `ipma`, no wider than it was or has to be."""
    items = sorted((id_, item.associations) for id_, item in table.items.items() if item.associations)
    version, flags = table.association_format
    flags |= len(table.properties) > _MOST_NARROW_PLACES
    width = 1 + flags % 2
    content = bytes([version]) + flags.to_bytes(3) + len(items).to_bytes(4)
    for id_, associations in items:
        content += id_.to_bytes(4 if version else 2) + bytes([len(associations)])
        content += b"".join((place | essential << 8 * width - 1).to_bytes(width) for place, essential in associations)
    return _box(b"ipma", content)


def _box(kind: bytes, content: bytes) -> bytes:
    return (_BOX_HEADER + len(content)).to_bytes(4) + kind + content


def _resize(data: bytearray, box: IsoBox, growth: int) -> None:
    if box.body != box.start + _BOX_HEADER:
        raise CannotPatch
    data[box.start : box.start + 4] = (box.end - box.start + growth).to_bytes(4)
