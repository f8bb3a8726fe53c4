"""`compare`: the verdict on two files, which need not be in the catalog."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from photod.catalog.database import Catalog
from photod.catalog.kinds import PairKind
from photod.catalog.pairs import Better
from photod.config import Config
from photod.duplicates import sheets
from photod.duplicates.drawing import draw_comparison
from photod.duplicates.pair import Comparison
from photod.duplicates.uncatalogued import read_for_comparison
from photod.duplicates.verdict import Verdict
from photod.errors import PhotodError, UnreadablePhoto
from photod.operations.arguments import AnyPath
from photod.pipeline.models import current_setup
from photod.pipeline.worker import Worker

_worker = lru_cache(maxsize=1)(Worker)  # a page compares pair after pair, and the models take a second to load


@dataclass(frozen=True)
class Compared:
    a: Path
    b: Path
    _comparison: Comparison = field(repr=False)
    _is_swapped: bool = field(repr=False)  # pairs are compared in the order of their hashes
    _by_prints: bool = field(repr=False)  # the alignment is then of two prints, and not of the files

    @property
    def verdict(self) -> Verdict:
        return self._comparison.verdict

    @property
    def better(self) -> Path | None:
        """Of two copies, the one with the better picture, where the pixels tell."""
        return {Better.A: self.a, Better.B: self.b}.get(self.verdict.better or Better.UNKNOWN)

    @property
    def matrix(self) -> list[list[float]] | None:
        """The 3 x 3 homography that lays `a` on `b`, or None if they cannot be aligned.

        Places are fractions of each picture's width and height, from the top left, as an ordinary viewer shows it.
        """
        if (alignment := self._comparison.alignment) is None or self._by_prints:
            return None
        matrix = np.linalg.inv(_to_pixels(alignment.sizes[1])) @ alignment.matrix @ _to_pixels(alignment.sizes[0])
        if self.verdict.change == "mirrored":
            matrix = matrix @ [[-1, 0, 1], [0, 1, 0], [0, 0, 1]]
        return (np.linalg.inv(matrix) if self._is_swapped else matrix).tolist()

    def drawing(self) -> Image:
        """Draw both photos with their common frame and matching points, then their change areas."""
        return draw_comparison(self._comparison.pictures, self._comparison.alignment, self._is_swapped)


def compare(catalog: Catalog | None, config: Config, a: AnyPath, b: AnyPath) -> Compared:
    worker, pictures = _worker(current_setup(catalog, config)), []
    for path in map(Path, (a, b)):
        try:
            pictures.append(read_for_comparison(path, worker.backend, worker.model))
        except UnreadablePhoto as error:
            raise PhotodError(f"{path} could not be read: {error}") from error
    comparison = sheets.examine(worker.judge, *pictures)
    by_prints = any(each.prints for each in pictures) and comparison.verdict.kind not in (PairKind.EXACT, PairKind.COPY)
    return Compared(Path(a), Path(b), comparison, pictures[0].sha256 > pictures[1].sha256, by_prints)


def _to_pixels(size: tuple[int, int]) -> NDArray[np.float64]:
    return np.array([[size[0], 0, -0.5], [0, size[1], -0.5], [0, 0, 1]])
