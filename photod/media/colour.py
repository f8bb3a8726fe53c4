"""Colours from a file's ICC profile to sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

_Pixels = NDArray[np.uint8]
_Conversion = Callable[[_Pixels], _Pixels]

_WHITE = 32767  # in linear light, leaving room in 16 bits
_SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB"))


def to_srgb(pixels: _Pixels, profile: bytes | None) -> _Pixels:
    conversion = _rgb_conversion(profile) if profile else None
    return conversion(pixels) if conversion else pixels


def changes_colours(profile: bytes) -> bool:
    """Whether an RGB profile is usable, and not sRGB under some name."""
    return _rgb_conversion(profile) is not None


@lru_cache(maxsize=16)
def transform_from(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is damaged or for another kind of picture."""
    try:
        return ImageCms.buildTransform(io.BytesIO(profile), _SRGB, mode, "RGB")
    except ImageCms.PyCMSError, OSError:
        return None


@lru_cache(maxsize=16)
def _rgb_conversion(profile: bytes) -> _Conversion | None:
    """The cheapest conversion that agrees with Little CMS on a grid of colours: none, a matrix, or its own."""
    transform = transform_from(profile, "RGB")
    if transform is None:
        return None

    def exact(pixels: _Pixels) -> _Pixels:
        return np.array(transform.apply(Image.fromarray(pixels)))

    grid = np.ascontiguousarray(np.mgrid[0:256:51, 0:256:51, 0:256:51].reshape(3, 1, -1).T, np.uint8)
    wanted = exact(grid).astype(int)
    if np.abs(wanted - grid).mean() < 0.5:
        return None
    quick = _matrix_conversion(ImageCms.ImageCmsProfile(io.BytesIO(profile)), exact)
    return quick if quick and np.abs(wanted - quick(grid)).max() <= 3 else exact


def _matrix_conversion(source: ImageCms.ImageCmsProfile, exact: _Conversion) -> _Conversion | None:
    """Curve, matrix, curve: all there is to Display P3 and Adobe RGB, and several times faster in OpenCV."""
    primaries = _primaries(source)
    if primaries is None:
        return None
    matrix = np.linalg.solve(np.asarray(_primaries(_SRGB)), primaries).astype(np.float32)
    greys = exact(np.arange(256, dtype=np.uint8).repeat(3).reshape(1, 256, 3))[0, :, 1]
    to_linear = np.rint(_linear_light(greys / 255) * _WHITE).astype(np.uint16)
    midpoints = _linear_light((np.arange(255) + 0.5) / 255) * _WHITE
    from_linear = np.searchsorted(midpoints, np.arange(2**16)).astype(np.uint8)
    return lambda pixels: np.asarray(cv2.LUT(cv2.transform(cv2.LUT(pixels, to_linear), matrix), from_linear), np.uint8)


def _primaries(source: ImageCms.ImageCmsProfile) -> NDArray[np.float64] | None:
    """XYZ of red, green and blue, as columns."""
    profile = source.profile
    columns = [
        colorant[0] for colorant in (profile.red_colorant, profile.green_colorant, profile.blue_colorant) if colorant
    ]
    return np.array(columns).T if len(columns) == 3 else None


def _linear_light(srgb: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
