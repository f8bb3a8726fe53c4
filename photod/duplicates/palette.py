"""Compares the colours in parts of two pictures, on a small palette that is made for the two."""

import cv2
import numpy as np

from photod.features.description import Floats, Pixels

COLOURS = 16  # enough to tell the clothes in one scene apart
SPREAD = 7.0  # the distance within which two colours are hard to tell apart
AXES = np.array([0.4, 1.3, 1.3], np.float32)  # Y, Cr and Cb: lightness varies with a shadow; hue does not
RARE = 0.003  # a smaller share of a colour is noise
_SAMPLES = 400


def colours_of(pixels: Pixels) -> Floats:
    """Return (pixels, 3), scaled so that distances mean the same along each axis."""
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb).reshape(-1, 3) * AXES, np.float32)


def squared_distances(first: Floats, second: Floats) -> Floats:
    """Return the table of squared distances between two sets of rows."""
    # Two more columns fold the squared lengths into one product, which spares two passes over the table.
    left, right = (np.ones((len(rows), rows.shape[1] + 2), np.float32) for rows in (first, second))
    left[:, :-2], left[:, -2] = first, np.einsum("nd,nd->n", first, first)
    right[:, :-2], right[:, -1] = -2 * second, np.einsum("nd,nd->n", second, second)
    return left @ right.T


class Palette:
    """Each pixel of two pictures of one size, as shares of the palette's colours."""

    def __init__(self, first: Pixels, second: Pixels) -> None:
        colours = colours_of(np.concatenate([first, second]))
        distances = squared_distances(_pick(colours[:: 1 + len(colours) // _SAMPLES]), colours)
        shares = cv2.exp(np.maximum((distances.min(axis=0) - distances) / (2 * SPREAD**2), -20))
        self._shares = np.hsplit(shares / shares.sum(axis=0), 2)

    def distance(self, first_weights: Floats, second_weights: Floats, least_weight: float) -> float:
        """Return the squared Hellinger distance of two weighted histograms. At `least_weight` it counts by half."""
        counts = [
            shares @ each.ravel() for shares, each in zip(self._shares, (first_weights, second_weights), strict=True)
        ]
        one, other = (np.sqrt(each / (each.sum() + 1e-6) + RARE) for each in counts)
        weight = (counts[0].sum() + counts[1].sum()) / 2
        return float(((one - other) ** 2).sum() * weight / (weight + least_weight))


def _pick(colours: Floats) -> Floats:
    """Choose colours far from each other, so that a small red coat gets its own, and move each to its pixels' mean."""
    picked, ones = [colours.mean(axis=0)], np.ones(3, np.float32)
    distances = np.square(colours - picked[0]).sum(axis=1)
    while len(picked) < COLOURS:
        picked.append(colours[distances.argmax()])
        np.minimum(distances, np.square(colours - picked[-1]) @ ones, out=distances)
    centres = np.array(picked)
    for _ in range(2):
        members = np.eye(COLOURS, dtype=np.float32)[squared_distances(colours, centres).argmin(axis=1)]
        centres = (members.T @ colours + centres) / (members.sum(axis=0)[:, None] + 1)
    return centres
