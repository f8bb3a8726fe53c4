"""Two kinds of 16-bit grey TIFF that Pillow misreads: those where zero is white, and those with alpha."""

import numpy as np
from PIL import Image, TiffImagePlugin
from PIL.ExifTags import Base

_WHITE_IS_ZERO, _BLACK_IS_ZERO = 0, 1
_UNUSED, _PREMULTIPLIED, _STRAIGHT = 0, 1, 2  # what the extra sample is
_WHITE = 2**16 - 1

# Pillow has no mode for two 16-bit samples, but decodes them whole if told that they are four bytes.
TiffImagePlugin.OPEN_INFO.update(
    ((order, photometric, (1,), 1, (16, 16), (extra,)), ("RGBA", "RGBA"))
    for order in (TiffImagePlugin.II, TiffImagePlugin.MM)
    for photometric in (_WHITE_IS_ZERO, _BLACK_IS_ZERO)
    for extra in (_UNUSED, _PREMULTIPLIED, _STRAIGHT)
)


def load(image: TiffImagePlugin.TiffImageFile) -> Image.Image:
    """Decode a TIFF, and put those two kinds right."""
    tags = image.tag_v2
    is_negative = tags.get(Base.PhotometricInterpretation) == _WHITE_IS_ZERO
    has_extra = image.mode == "RGBA" and tags.get(Base.SamplesPerPixel) == 2
    if has_extra and tags.get(Base.PlanarConfiguration, 1) != 1:
        raise OSError("grey and alpha in separate planes")
    # libtiff gives samples in the machine's byte order; uncompressed ones come in the file's.
    order = "=" if image.use_load_libtiff else "<" if tags.prefix == TiffImagePlugin.II else ">"
    image.load()
    if not (has_extra or (is_negative and image.mode.startswith("I;16"))):
        return image
    samples = np.asarray(image).view(f"{order}u2") if has_extra else np.asarray(image)[..., None]
    grey = (_WHITE - samples[..., 0] if is_negative else samples[..., 0]).astype(np.uint16)
    extra = tags[Base.ExtraSamples][0] if has_extra else _UNUSED
    if extra == _UNUSED or samples[..., 1].min() == _WHITE:
        fixed = Image.fromarray(grey)
    else:
        pairs = (np.dstack([grey, samples[..., 1]]) >> 8).astype(np.uint8)
        fixed = Image.frombytes("La" if extra == _PREMULTIPLIED else "LA", image.size, pairs.tobytes()).convert("LA")
    fixed.info = image.info
    return fixed
