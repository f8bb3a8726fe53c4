"""The classic back end: the hand-made features of Vailaya's thesis. It needs no download and is far less accurate."""

import cv2
import numpy as np

from photod.features.basis import shipped_basis
from photod.features.classic import colour, texture
from photod.features.classic.blocks import by_block, coherence, histogram, moments
from photod.features.description import GRID, Description, Pixels
from photod.features.resize import squared
from photod.features.signature import Signature

SIDE = 8 * GRID
HEIGHT = np.repeat(np.linspace(1, 0, GRID), GRID).reshape(1, GRID, GRID)


class Classic:
    name = "classic"

    def describe(self, pixels: Pixels) -> Description:
        large = squared(pixels, 2 * SIDE)
        small = squared(large, SIDE)
        luv, colours = colour.luv_planes(small), colour.colour_codes(cv2.blur(small, (3, 3)))  # type: ignore[arg-type]
        grey = luv[0]
        directions, strength = texture.edge_directions(grey)
        materials = by_block(colour.material_filters(small, cv2.blur(strength, (3, 3))))
        dct = texture.dct_coefficients(grey)

        textures = [texture.edge_histograms(directions), texture.gabor(grey), np.sqrt(np.abs(dct)), texture.msar(grey)]
        strokes = texture.text_strokes(cv2.cvtColor(large, cv2.COLOR_RGB2GRAY).astype(np.float32) / 255)
        # Sky counts for more the higher it lies.
        cells = [moments(luv), materials, *textures, strokes, materials[:3] * HEIGHT, HEIGHT]
        grid = np.concatenate(cells, dtype=np.float32)

        whole = [
            histogram(colours, colour.COLOURS),
            coherence(colours, colour.COLOURS, least=SIDE**2 // 100),
            histogram(directions, texture.DIRECTIONS),
            coherence(directions, texture.DIRECTIONS, least=5),
            moments(luv, 4).ravel(),
        ]
        embedding = np.concatenate(whole, dtype=np.float32)
        thirds = grid[:-1].reshape(len(grid) - 1, 3, -1).mean(axis=2)
        traits = np.concatenate([texture.dct_moments(dct), thirds.ravel()])
        return Description(embedding / np.linalg.norm(embedding), grid.transpose(1, 2, 0).copy(), traits)

    def sign(self, description: Description) -> Signature:
        return shipped_basis(self.name).sign(description)
