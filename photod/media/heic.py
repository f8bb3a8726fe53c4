"""HEIC at reduced size, which iPhones' libraries are made of: from its thumbnail, or else through FFmpeg's decoder.

libheif takes twice as long as FFmpeg. It still reads the metadata, and decodes whatever is not plain tiles of HEVC.
"""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Self

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PIL import Image

from photod.errors import UnreadablePhoto
from photod.media.heif_items import Item, ItemTable
from photod.media.limits import CUT_SHORT, MAX_PIXELS, PREVIEW_SIDE, check_pixels
from photod.media.pixels import Pixels
from photod.media.video.frames import EXACT_AREA

_THUMBNAIL_SHARE = 5 / 7  # of the side asked for: an iPhone's 320 pixels will do for 448
_SAME_PICTURE = 10  # mean error in levels between a tile and its place in the thumbnail; real files stay under 7
_MATRICES = {
    1: Colorspace.ITU709,
    2: Colorspace.ITU601,
    5: Colorspace.ITU601,
    6: Colorspace.ITU601,
    9: Colorspace.BT2020,
}
_LENGTH_WIDTH_AT = 21  # in a decoder configuration


def reduced(file: IO[bytes], image: Image.Image, side: int) -> Image.Image | None:
    """The picture as displayed, not much larger than `side` needs; None where libheif must decode it.

    `image` is libheif's, not yet loaded, and is used up.
    """
    tiles = _Tiles.of(ItemTable(file))
    if tiles is None or image.mode != "RGB":
        return None
    tiles.check_whole()
    size, enough = image.size, int(side * _THUMBNAIL_SHARE)
    if side <= PREVIEW_SIDE and len(tiles.coded) > 1:
        image.draft(None, (size[0] * enough // max(size), size[1] * enough // max(size)))
    try:
        if image.size != size and tiles.agree_with(np.asarray(image)):
            return image
        smaller = Image.fromarray(tiles.decode(range(len(tiles.coded)), max(size) / side)[..., :3])
    except av.FFmpegError, ValueError:  # libheif has the last word on whether the file is damaged
        return None
    smaller.info = image.info
    return smaller


@dataclass(frozen=True)
class _Tiles:
    """The primary picture, as a grid of one or more tiles that share a decoder configuration."""

    coded: list[bytes]
    configuration: bytes
    columns: int
    tile_size: tuple[int, int]
    size: tuple[int, int]  # before `properties` crop and turn it
    properties: list[tuple[bytes, bytes]]
    colour: tuple[int, bool] | None  # the matrix and whether the range is full, where the container gives them

    @classmethod
    def of(cls, table: ItemTable) -> Self | None:
        primary, rows, columns = table.primary, 1, 1
        tiles = [primary]
        if primary.kind == b"grid":
            rows, columns = (count + 1 for count in table.data(primary)[2:4])
            tiles = [table.items[id_] for id_ in primary.references.get(b"dimg", [])]
        if len(tiles) != rows * columns or any(_coding(tile) != _coding(tiles[0]) for tile in tiles):
            return None
        first = tiles[0]
        if first.kind != b"hvc1" or (first is not primary and any(map(first.contents, (b"clap", b"irot", b"imir")))):
            return None
        colours = [each for each in primary.contents(b"colr") + first.contents(b"colr") if each.startswith(b"nclx")]
        colour = (int.from_bytes(colours[0][8:10]), colours[0][10] > 127) if colours else None
        if colour and colour[0] not in _MATRICES:
            return None
        tile_size, size = (struct.unpack(">II", each.contents(b"ispe")[0][4:12]) for each in (first, primary))
        check_pixels(columns * tile_size[0], rows * tile_size[1])
        if sum(length for tile in tiles for _, length in tile.extents) > 4 * len(tiles) * tile_size[0] * tile_size[1]:
            return None  # more bytes than pixels need, as when many tiles point at the same data
        coded = [table.data(tile) for tile in tiles]
        return cls(coded, first.contents(b"hvcC")[0], columns, tile_size, size, primary.properties, colour)

    def check_whole(self) -> None:
        """A tile is a chain of units, each behind its length. None is empty or ends in unwritten zeros."""
        width = 1 + self.configuration[_LENGTH_WIDTH_AT] % 4
        for data in self.coded:
            at = 0
            while at < len(data) and (length := int.from_bytes(data[at : at + width])):
                at += width + length
            if not at or any(data[at:]) or at > len(data) or not any(data[max(0, at - 8) : at]):
                raise UnreadablePhoto(CUT_SHORT)

    def agree_with(self, thumbnail: Pixels) -> bool:
        """Whether a thumbnail shows this picture, by the middle tile. A careless editor leaves an old one."""
        middle = len(self.coded) // self.columns // 2 * self.columns + self.columns // 2
        tile = self.decode([middle], max(self.size) / max(thumbnail.shape))
        coarse = thumbnail.shape[1] // 4, thumbnail.shape[0] // 4
        ours, theirs = (cv2.resize(each, coarse, interpolation=cv2.INTER_AREA) for each in (tile, thumbnail))
        inside = ours[..., 3] == 255
        return bool(inside.any() and np.abs(ours[inside, :3].astype(int) - theirs[inside]).mean() < _SAME_PICTURE)

    def decode(self, numbers: Sequence[int], most_reduction: float) -> Pixels:
        """RGBA as displayed, transparent but for these tiles, and reduced by a power of two."""
        width, height = self.tile_size
        factor = next(f for f in (16, 8, 4, 2, 1) if f <= max(1, most_reduction) and width % f == height % f == 0)
        width, height = width // factor, height // factor
        canvas = np.zeros((len(self.coded) // self.columns, height, self.columns, width, 4), np.uint8)
        converter = VideoReformatter()
        for number, frame in zip(numbers, self._frames(numbers), strict=True):
            matrix, is_full = self.colour or (frame.colorspace, frame.color_range == ColorRange.JPEG)
            tile = converter.reformat(
                frame,
                width,
                height,
                "rgba",
                src_colorspace=_MATRICES.get(matrix, Colorspace.ITU601),
                src_color_range=ColorRange.JPEG if is_full else ColorRange.MPEG,
                interpolation=EXACT_AREA,
                threads=1,
            )
            canvas[number // self.columns, :, number % self.columns] = tile.to_ndarray()
        pixels = canvas.reshape(-1, self.columns * width, 4)
        return np.ascontiguousarray(self._as_displayed(pixels, factor))

    def _frames(self, numbers: Sequence[int]) -> Iterator[av.VideoFrame]:
        decoder = av.CodecContext.create("hevc", "r")
        decoder.extradata, decoder.thread_count = self.configuration, 1
        decoder.options = {"max_pixels": str(MAX_PIXELS), "err_detect": "explode"}
        for number in numbers:
            yield from decoder.decode(av.Packet(self.coded[number]))
        yield from decoder.decode(None)

    def _as_displayed(self, pixels: Pixels, factor: int) -> Pixels:
        width, height = self.size
        pixels = pixels[: max(1, round(height / factor)), : max(1, round(width / factor))]
        for kind, content in self.properties:
            if kind == b"irot":
                pixels = np.rot90(pixels, content[0] % 4)
                width, height = (height, width) if content[0] % 2 else (width, height)
            elif kind == b"imir":
                pixels = np.flip(pixels, content[0] % 2)
            elif kind == b"clap":  # four fractions: the size to keep, and the offset of its centre
                terms = struct.unpack(">4IiIiI", content[:32])
                across, down, right, lower = (
                    above / below for above, below in zip(terms[::2], terms[1::2], strict=True)
                )
                left, top = max(0, (width - across) / 2 + right), max(0, (height - down) / 2 + lower)
                pixels = pixels[int(top / factor) :, int(left / factor) :]
                pixels = pixels[: max(1, round(down / factor)), : max(1, round(across / factor))]
                width, height = round(across), round(down)
        return pixels


def _coding(item: Item) -> tuple[object, ...]:
    return item.kind, item.contents(b"hvcC"), item.contents(b"ispe")
