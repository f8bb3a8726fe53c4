"""Colour: LUV planes, HSV codes, and the filters for sky, vegetation and skin."""

import cv2
import numpy as np

from photod.features.classic.blocks import Array
from photod.features.description import Pixels

COLOURS = 64


def luv_planes(pixels: Pixels) -> Array:
    """(3, side, side), in hundreds: lightness runs from 0 to 1."""
    return np.array(cv2.split(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Luv))) / 100


def colour_codes(pixels: Pixels) -> Array:
    """For each pixel one of COLOURS: ten hues by two saturations by three values, or one of four greys."""
    hue, saturation, value = np.array(cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV)), np.int32)
    coloured = hue // 18 * 6 + (saturation > 120) * 3 + value // 86
    return np.where((saturation < 30) | (value < 30), 60 + value // 64, coloured)


def material_filters(pixels: Pixels, roughness: Array) -> Array:
    """(7, side, side): pixels with the colour and texture of three kinds of sky, two of plants and two of skin."""
    hue, saturation, value = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV))
    _, red, blue = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb))
    smooth, rough = roughness < 0.02, roughness > 0.025
    skin = (red > 135) & (red < 175) & (blue > 85) & (blue < 127) & (value > 60) & (saturation < 175)
    green = (hue > 24) & (hue < 85) & (saturation > 40)
    blue_sky = (hue > 92) & (hue < 122) & (saturation > 25) & (value > 110) & smooth
    overcast = (saturation < 40) & (value > 185) & smooth
    glow = ((hue < 28) | (hue > 150)) & (saturation > 90) & (value > 150) & smooth
    return np.array([blue_sky, overcast, glow, green, green & rough, skin, skin & (roughness < 0.05)])
