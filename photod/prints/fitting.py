"""Fitting an outline to a rough rectangle, to a fraction of a pixel."""

import numpy as np

from photod.media.pixels import Pixels
from photod.prints.lines import sample_strips
from photod.prints.outline import Coordinates, Outline

TRIM = 0.5  # pixels taken off each side that was seen, so that no sliver of the lid is left
_OFFSETS = np.arange(-3, 3.01, 0.5)
_STRETCHES = 12  # of a side, in each of which the edge is found


def fit_outline(pixels: Pixels, corners: Coordinates, seen: Coordinates) -> Outline:
    """`seen`: the share of each side that lies on an edge. A side that is not seen stays where it is."""
    centre, size = corners.mean(axis=0), np.array(pixels.shape[1::-1])
    middles, angles, weights = [], [], []
    for start, end, share in zip(corners, np.roll(corners, -1, axis=0), seen, strict=True):
        middle, direction = (start + end) / 2, (end - start) / np.linalg.norm(end - start)
        if share > 0.4:
            middle, direction = _fit_side(pixels, start, end)
            middle += TRIM * (centre - middle) / np.linalg.norm(centre - middle)
        middles.append(middle)
        angles.append(np.arctan2(direction[1], direction[0]))
        weights.append((share * np.linalg.norm(end - start)) ** 3 + 1e-9)
    angle = np.angle(np.exp(4j * np.array(angles)) @ weights) / 4
    axes = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    placed = (np.clip(middles, -0.5, size - 0.5) + 0.5) @ axes.T / size.max()
    low, high = placed.min(axis=0), placed.max(axis=0)
    x, y, width, height = (round(float(each), 5) for each in (*((low + high) / 2 @ axes), *(high - low)))
    return Outline(x, y, width, height, round(float(np.degrees(angle)), 2))


def _fit_side(pixels: Pixels, start: Coordinates, end: Coordinates) -> tuple[Coordinates, Coordinates]:
    """The middle and direction of the strongest edge near a side."""
    length = np.linalg.norm(end - start)
    direction = (end - start) / length
    normal, step = direction[::-1] * (-1, 1), int(length) // _STRETCHES
    strips = sample_strips(pixels, start[None], direction[None], step * _STRETCHES, _OFFSETS)
    profiles = strips.reshape(len(_OFFSETS), _STRETCHES, step, 3).mean(axis=2)
    slopes = np.abs(np.diff(profiles, axis=0)).sum(axis=2) ** 2 + 1e-6  # (offsets, stretches)
    between = (_OFFSETS[1:] + _OFFSETS[:-1]) / 2
    near_peak = slopes * (np.abs(between[:, None] - between[slopes.argmax(axis=0)]) <= 1.5)
    across, along = between @ near_peak / near_peak.sum(axis=0), (np.arange(_STRETCHES) + 0.5) * step - length / 2
    # Theil and Sen's line, which a stretch of sky or a photo corner does not move.
    first, second = np.triu_indices(_STRETCHES, 3)
    slope = np.median((across[second] - across[first]) / (along[second] - along[first]))
    return (start + end) / 2 + np.median(across - slope * along) * normal, direction + slope * normal
