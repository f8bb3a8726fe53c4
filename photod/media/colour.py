"""Colours from a file's ICC profile, or from a video's high dynamic range, to sRGB."""

import io
from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

_Pixels = NDArray[np.uint8]
_Floats = NDArray[np.floating]
_Conversion = Callable[[_Pixels], _Pixels]

_WHITE = 32767  # in linear light, leaving room in 16 bits
_HDR_WHITE_NITS = 203  # a white page in an HDR picture: ITU-R BT.2408
_KNEE = 0.6  # of white; brighter light is compressed, so that highlights keep some detail
BT2020_TO_SRGB = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]])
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
    from_linear = _encoded(np.arange(2**16) / _WHITE)
    return lambda pixels: np.asarray(cv2.LUT(cv2.transform(cv2.LUT(pixels, to_linear), matrix), from_linear), np.uint8)


def _primaries(source: ImageCms.ImageCmsProfile) -> NDArray[np.float64] | None:
    """XYZ of red, green and blue, as columns."""
    profile = source.profile
    columns = [
        colorant[0] for colorant in (profile.red_colorant, profile.green_colorant, profile.blue_colorant) if colorant
    ]
    return np.array(columns).T if len(columns) == 3 else None


def _linear_light(srgb: _Floats) -> _Floats:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def _encoded(light: _Floats) -> _Pixels:
    midpoints = _linear_light((np.arange(255) + 0.5) / 255)
    return np.searchsorted(midpoints, light).astype(np.uint8)


def from_wide_gamut(pixels: _Pixels, to_srgb: _Floats) -> _Pixels:
    """Pixels that have sRGB's curve but other primaries."""
    return _encoded(_linear_light(np.arange(256) / 255)[pixels] @ to_srgb.T)


def from_hdr(pixels: _Pixels, nits_of: Callable[[_Floats], _Floats], to_srgb: _Floats = BT2020_TO_SRGB) -> _Pixels:
    """BT.2100 pixels, as phones film them. FFmpeg's own mapping takes three seconds to set up."""
    light = (nits_of(np.arange(256) / 255) / _HDR_WHITE_NITS)[pixels] @ to_srgb.T
    return _encoded(np.where(light < _KNEE, light, _KNEE + (1 - _KNEE) * np.tanh((light - _KNEE) / (1 - _KNEE))))


def hlg_light(signal: _Floats) -> _Floats:
    """Hybrid log-gamma to nits on a screen of 1,000, with the system gamma applied to each channel."""
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return 1000 * scene**1.2


def pq_light(signal: _Floats) -> _Floats:
    """The perceptual quantiser of SMPTE ST 2084 to nits."""
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
