"""Variations of a training photo, so that heads do not learn one collection's framing and tone."""

from enum import StrEnum

import cv2
import numpy as np

from photod.features.description import Floats, Pixels

LUMA = np.array([0.3, 0.59, 0.11], np.float32)
SEPIA_SHADOW, SEPIA_LIGHT = np.array([0.2, 0.11, 0.04]), np.array([0.95, 0.87, 0.7])
# The dyes of colour prints fade unevenly, which lifts the shadows towards red, magenta, yellow or cyan.
CASTS = np.array([(0.4, 0.15, 0.08), (0.36, 0.12, 0.28), (0.36, 0.3, 0.08), (0.1, 0.26, 0.3)])


class Tone(StrEnum):
    FADED = "faded"
    SEPIA = "sepia"
    BLACK_AND_WHITE = "black and white"


def reframed(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Mirrored, a little tilted, cropped (mostly to portrait, which collections lack) and exposed differently."""
    height, width = pixels.shape[:2]
    tilt = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 3), 1.05)
    picture = cv2.warpAffine(pixels[:, ::-1], tilt, (width, height), borderMode=cv2.BORDER_REFLECT)
    aspect = rng.choice([2 / 3, 3 / 4, 3 / 4, 1, 16 / 9])
    tall = min(height, width / aspect) * rng.uniform(0.75, 1)
    rows, columns = max(1, int(tall)), max(1, int(tall * aspect))
    top, left = int((height - rows) * rng.beta(2, 2)), int((width - columns) * rng.beta(2, 2))
    values = picture[top : top + rows, left : left + columns].astype(np.float32) / 255
    return _pixels(values ** np.float32(rng.uniform(0.8, 1.25)) * rng.uniform(0.95, 1.05, 3).astype(np.float32))


def aged(pixels: Pixels, tone: Tone, border: bool, rng: np.random.Generator) -> Pixels:
    """As an old print scans: toned, flat, soft and grainy, perhaps scratched, perhaps with the paper's border."""
    values = (pixels.astype(np.float32) / 255) ** np.float32(rng.uniform(0.65, 1.3))
    grey = (values @ LUMA)[..., None]
    if tone is Tone.FADED:
        values = grey + (values - grey) * np.float32(rng.uniform(0.3, 0.8))
        shadow, light = CASTS[rng.integers(len(CASTS))] * rng.uniform(0.6, 1.3), rng.uniform(0.8, 0.97, 3)
    elif tone is Tone.SEPIA:
        values, shadow, light = grey, SEPIA_SHADOW * rng.uniform(0.5, 2), SEPIA_LIGHT * rng.uniform(0.85, 1.05)
    else:
        values, shadow, light = grey, np.full(3, rng.uniform(0, 0.3)), np.full(3, rng.uniform(0.8, 1))
    values = values * (light - shadow).astype(np.float32) + shadow.astype(np.float32)
    size = max(pixels.shape[:2])
    values = cv2.GaussianBlur(values, (0, 0), size * rng.uniform(0.001, 0.004))
    values += rng.standard_normal(grey.shape, np.float32) * np.float32(rng.uniform(0, 0.03))
    picture = _pixels(values)
    for _ in range(rng.integers(-4, 5)):
        start = rng.random(2) * picture.shape[1::-1]
        first, last = np.array([start, start + rng.normal(0, size / 6, 2)]).astype(int).tolist()
        cv2.line(picture, first, last, (235, 230, 220), 1, cv2.LINE_AA)
    return _bordered(picture, rng) if border else picture


def _bordered(picture: Pixels, rng: np.random.Generator) -> Pixels:
    """A cut from a scan leaves the sides unequal. The wide side may be any, so that it says nothing of the top."""
    sides = max(picture.shape[:2]) * rng.uniform(0.02, 0.08) * rng.uniform(0.7, 1.3, 4)
    sides[rng.integers(4)] *= 3 if rng.random() < 0.15 else 1
    paper = rng.uniform(225, 255) * (1 - rng.random() * np.array([0, 0.03, 0.12]))
    top, bottom, left, right = sides.astype(int).tolist()
    return np.asarray(cv2.copyMakeBorder(picture, top, bottom, left, right, cv2.BORDER_CONSTANT, value=paper.tolist()))


def _pixels(values: Floats) -> Pixels:
    return (values * 255).clip(0, 255).astype(np.uint8)
