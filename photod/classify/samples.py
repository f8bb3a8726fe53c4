"""Training photos as arrays."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from photod.classify.calibration import TagEvidence
from photod.classify.compression import known_cells
from photod.classify.labels import Labelled
from photod.classify.orientation import layout_of
from photod.classify.tags import HEADS
from photod.classify.training_pictures import Treatment, read_labelled, training_pictures
from photod.features.backends import Backend
from photod.features.description import REGIONS, Floats, Pixels
from photod.features.signature import features_from
from photod.learn.codebook import Array


@dataclass(frozen=True, eq=False)
class Samples:
    """One entry for each training picture. -1 stands for unknown."""

    photo: Array  # the number of the labelled photo that it was made from
    group: Array  # the same, but the photos of an album share the number of its first
    source: Array
    held_out: Array
    treatment: Array
    quarters: Array
    labels: Array  # (n, HEADS)
    cells: Array  # (n, REGIONS, cells)
    # The rest hold objects, so that choosing among the samples copies little.
    layout: Array
    signature: Array
    metadata: Array
    embedding: Array  # SigLIP's, of the labelled photo; None without a teacher

    def __getitem__(self, chosen: Array) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def is_plain(self) -> Array:
        return self.treatment == Treatment.PLAIN

    @property
    def is_original(self) -> Array:
        """Whether each is a labelled photo as it came: neither turned, varied nor generated."""
        return self.is_plain & (self.quarters <= 0)

    def label(self, head: str) -> Array:
        return self.labels[:, HEADS.index(head)]

    def features(self) -> Array:
        return features_from([signature.summary_bytes() for signature in self.signature])

    def evidence(self) -> TagEvidence:
        return TagEvidence.of(list(self.metadata), list(self.embedding))


def samples_of(rows: Iterable[Labelled], backend: Backend, embed: Callable[[Pixels], Floats] | None = None) -> Samples:
    entries, albums = [], dict[str, int]()
    for row in rows:
        photo = read_labelled(row)
        group = albums.setdefault(row.album, row.number) if row.album else row.number
        embedding = embed(photo.pixels) if embed else None
        for picture in training_pictures(row, photo.pixels):
            description = backend.describe(picture.pixels)
            labels = np.array([picture.labels.get(head, -1) for head in HEADS], np.int8)
            cells = np.array([known_cells(name, picture.labels, picture.cover) for name in REGIONS], np.int8)
            quarters = -1 if picture.quarters is None else picture.quarters
            layout = None if picture.quarters is None else layout_of(description).astype(np.float16)
            about = row.number, group, row.source, row.held_out, picture.treatment, quarters, labels, cells
            entries.append((*about, layout, backend.sign(description), photo.metadata, embedding))
    *arrays, layouts, signatures, metadata, embeddings = zip(*entries, strict=True)
    objects = (np.fromiter(column, object) for column in (layouts, signatures, metadata, embeddings))
    return Samples(*map(np.array, arrays), *objects)
