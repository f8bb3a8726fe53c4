"""Texture of a grey picture with values from 0 to 1: edges, DCT, MSAR, Gabor and the strokes of text."""

import cv2
import numpy as np

from photod.features.classic.blocks import Array, by_block
from photod.features.description import GRID

DIRECTIONS = 32
DCT = cv2.dct(np.eye(8, dtype=np.float32), flags=cv2.DCT_ROWS).T
LOW_FREQUENCIES = [1, 8, 16, 9, 2, 3, 10, 17, 24]  # the first in JPEG's zigzag order, after the mean
GABOR = [
    [cv2.getGaborKernel((7, 7), 1.8, angle, 4, 0.8, phase, cv2.CV_32F) for phase in (0, np.pi / 2)]
    for angle in np.arange(4) * np.pi / 4
]


def edge_directions(grey: Array) -> tuple[Array, Array]:
    """Each Canny edge pixel's direction, as one of DIRECTIONS (-1 off the edges), and the gradient's strength."""
    whole = (grey * 255).astype(np.uint8)
    across, down = cv2.spatialGradient(whole)
    strength, angle = cv2.cartToPolar(across.astype(np.float32), down.astype(np.float32))
    codes = (angle * (DIRECTIONS / 2 / np.pi) + 0.5).astype(np.int32) % DIRECTIONS
    return np.where(cv2.Canny(across, down, 50, 120) > 0, codes, -1), strength / (8 * 255)


def edge_histograms(directions: Array) -> Array:
    """(8, GRID, GRID): each cell's edges by direction."""
    coarse = np.where(directions < 0, -1, (directions + DIRECTIONS // 16) % DIRECTIONS // (DIRECTIONS // 8))
    return np.sqrt(by_block(coarse == np.arange(8)[:, None, None]))


def dct_coefficients(grey: Array) -> Array:
    """(9, GRID, GRID), for cells of 8 by 8 pixels."""
    cells = grey.reshape(GRID, 8, GRID, 8).swapaxes(1, 2)
    return (DCT @ cells @ DCT.T).reshape(GRID, GRID, 64)[..., LOW_FREQUENCIES].transpose(2, 0, 1)


def dct_moments(coefficients: Array) -> Array:
    """The second and third central moments of each coefficient over the picture, as roots."""
    centred = coefficients.reshape(len(coefficients), -1) - coefficients.mean(axis=(1, 2))[:, None]
    return np.concatenate([centred.std(axis=1), np.cbrt((centred * centred * centred).mean(axis=1))])


def msar(grey: Array) -> Array:
    """(15, GRID, GRID): Mao and Jain's multiresolution simultaneous autoregression.

    At three distances, each cell's pixels are fitted from four pairs of opposite neighbours. That gives four
    coefficients and an error.
    """
    side, planes = len(grey), []
    padded = cv2.copyMakeBorder(grey, 3, 3, 3, 3, cv2.BORDER_REFLECT_101)
    for step in (1, 2, 3):
        offsets = [(0, step), (step, 0), (step, step), (step, -step)]
        pairs = [padded[3 + y :, 3 + x :][:side, :side] + padded[3 - y :, 3 - x :][:side, :side] for y, x in offsets]
        planes.append([*pairs, grey])
    size = side // GRID
    cells = np.array(planes).reshape(3, 5, GRID, size, GRID, size).transpose(0, 2, 4, 1, 3, 5).reshape(-1, 5, size**2)
    cells -= cells.mean(axis=-1, keepdims=True)
    products = cells @ cells.swapaxes(1, 2) / size**2
    fitted = np.linalg.solve(products[:, :4, :4] + 1e-4 * np.eye(4), products[:, :4, 4:])[..., 0]
    error = np.maximum(products[:, 4, 4] - (fitted * products[:, :4, 4]).sum(axis=1), 0) ** 0.25
    return np.column_stack([fitted, error]).reshape(3, GRID, GRID, 5).transpose(0, 3, 1, 2).reshape(-1, GRID, GRID)


def gabor(grey: Array) -> Array:
    """(8, GRID, GRID): energy in four directions at two scales."""
    energies = []
    for level in (grey, cv2.pyrDown(grey)):
        detail = level - cv2.blur(level, (7, 7))
        responses = [[cv2.filter2D(detail, -1, kernel) for kernel in pair] for pair in GABOR]
        energies.append(by_block(np.array([cv2.magnitude(even, odd) for even, odd in responses])))
    return np.sqrt(np.concatenate(energies))


def text_strokes(grey: Array) -> Array:
    """(3, GRID, GRID): thin dark strokes, thin light strokes, and rows in which such strokes follow closely."""
    pen, word = np.ones((1, 5), np.uint8), np.ones((2, 11), np.uint8)
    dark, light = (cv2.morphologyEx(grey, kind, pen) > 0.2 for kind in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT))
    joined = cv2.morphologyEx((dark | light).astype(np.uint8), cv2.MORPH_CLOSE, pen)
    return np.sqrt(by_block(np.array([dark, light, cv2.morphologyEx(joined, cv2.MORPH_OPEN, word)])))
