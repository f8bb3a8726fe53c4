"""The default back end: one pass of DINOv2-small."""

from pathlib import Path

import cv2
import numpy as np

from photod.features.basis import shipped_basis
from photod.features.description import GRID, Description, Floats, Pixels
from photod.features.resize import squared
from photod.features.runtime import open_session
from photod.features.signature import Signature

PATCH = 14


class Network:
    name = "network"

    def __init__(self, graph: Path) -> None:
        self._session = open_session(graph)

    def describe(self, pixels: Pixels) -> Description:
        square = squared(pixels, GRID * PATCH)
        tokens = self.tokens(square)
        embedding, cells = tokens[0] / np.linalg.norm(tokens[0]), tokens[1:]
        return Description(embedding, cells.reshape(GRID, GRID, -1), _light(square))

    def tokens(self, square: Pixels) -> Floats:
        """The network's output for a picture of its own size: the class token, then the cells row by row."""
        patches = square.reshape(GRID, PATCH, GRID, PATCH * 3).swapaxes(1, 2).reshape(1, GRID * GRID, -1)
        return self._session.run(None, {"patches": patches.astype(np.float32)})[0][0]

    def sign(self, description: Description) -> Signature:
        return shipped_basis(self.name).sign(description)


def _light(square: Pixels) -> Floats:
    """Brightness and colour, which the network was trained to disregard but night and sunset depend on."""
    small = cv2.resize(square, (2 * GRID, 2 * GRID), interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    red, green, blue = small.reshape(-1, 3).T
    planes = np.array([np.sqrt((red + green + blue) / 3), red - blue, green - (red + blue) / 2])
    thirds = planes.reshape(3, 3, -1).mean(axis=2)
    levels = np.sort(planes[:2])[:, [30, 290, 430, 545]]  # of 576
    return np.concatenate([thirds.ravel(), levels.ravel(), planes[:1].std(axis=1)])
