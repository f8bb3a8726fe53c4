"""Colours that a file declares by the code points of ITU-T H.273, as HDR and some Display P3 pictures do.

Decoders hand such pixels on unchanged, and taken for sRGB they look washed out.
"""

import io
import re

import numpy as np
from PIL import Image

from photod.media.colour import BT2020_TO_SRGB, P3_TO_SRGB, from_hdr, from_wide_gamut, hlg_light, pq_light
from photod.media.heif_items import ItemTable

_PRIMARIES = {9: BT2020_TO_SRGB, 11: P3_TO_SRGB, 12: P3_TO_SRGB}
_BT709 = 1
_HDR_CURVES = {16: pq_light, 18: hlg_light}
_STRIP_PIXELS = 2**18  # converted at a time, since floats take 24 bytes for each


def in_usual_colours(image: Image.Image, data: bytes, kind: str) -> Image.Image:
    """The picture decoded from the file `data`, in sRGB unless an ICC profile says all there is to say."""
    profile = image.info.get("icc_profile") or b""
    primaries, transfer = _code_points(data, kind, profile)
    curve = _HDR_CURVES.get(transfer)
    if image.mode not in ("RGB", "RGBA") or not (curve or (primaries in _PRIMARIES and not profile)):
        return image
    matrix = np.eye(3) if primaries == _BT709 else _PRIMARIES.get(primaries, BT2020_TO_SRGB)
    pixels = np.array(image)
    for strip in np.array_split(pixels[..., :3], 1 + image.width * image.height // _STRIP_PIXELS):
        strip[:] = from_hdr(strip, curve, matrix) if curve else from_wide_gamut(strip, matrix)
    return Image.fromarray(pixels)


def _code_points(data: bytes, kind: str, profile: bytes) -> tuple[int, int]:
    """The primaries and the transfer curve; 0 where the file names none."""
    if tag := re.search(rb"cicp\0\0\0\0(..)", profile, re.DOTALL):
        return tag[1][0], tag[1][1]
    if kind == "PNG" and (chunk := re.search(rb"\0\0\0\x04cICP(..)", data[: data.find(b"IDAT")], re.DOTALL)):
        return chunk[1][0], chunk[1][1]
    if kind in ("HEIF", "AVIF"):
        table = ItemTable(io.BytesIO(data))
        for item in (table.primary, *(table.items[id_] for id_ in table.primary.references.get(b"dimg", [])[:1])):
            for colour in item.contents(b"colr"):
                if colour.startswith(b"nclx"):
                    return int.from_bytes(colour[4:6]), int.from_bytes(colour[6:8])
    return 0, 0
