"""Training photos as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from photod.classify.compression import known_cells
from photod.classify.labels import Labelled
from photod.classify.orientation import layout_of
from photod.classify.tags import HEADS
from photod.classify.training_pictures import views
from photod.features.backends import Backend
from photod.features.description import REGIONS
from photod.features.signature import features_from
from photod.learn.codebook import Array


@dataclass(frozen=True, eq=False)
class Samples:
    """One entry for each view. -1 stands for unknown."""

    photo: Array  # the number of the labelled photo that it was made from
    source: Array
    held_out: Array
    kind: Array
    quarters: Array
    labels: Array  # (n, HEADS)
    cells: Array  # (n, REGIONS, cells)
    layout: Array  # of objects, so that choosing among the samples copies little
    signature: Array  # of objects

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def label(self, head: str) -> Array:
        return self.labels[:, HEADS.index(head)]

    def features(self) -> Array:
        return features_from([signature.summary_bytes() for signature in self.signature])


def samples_of(rows: Iterable[Labelled], backend: Backend) -> Samples:
    entries = []
    for row in rows:
        for view in views(row):
            description = backend.describe(view.pixels)
            labels = np.array([view.labels.get(head, -1) for head in HEADS], np.int8)
            cells = np.array([known_cells(name, view.labels, view.cover) for name in REGIONS], np.int8)
            about = row.number, row.source, row.held_out, view.kind, -1 if view.quarters is None else view.quarters
            layout = None if view.quarters is None else layout_of(description).astype(np.float16)
            entries.append((*about, labels, cells, layout, backend.sign(description)))
    *plain, layouts, signatures = zip(*entries, strict=True)
    columns = *map(np.array, plain), np.fromiter(layouts, object), np.fromiter(signatures, object)
    return Samples(*columns)
