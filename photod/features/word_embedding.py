"""SigLIP 2's vectors as they are stored: a scale and 768 signed bytes each. Reading them needs no model."""

from collections.abc import Iterable

import numpy as np

from photod.features.description import Floats

WIDTH = 768
STORED = np.dtype([("scale", "<f4"), ("whole", "i1", WIDTH)])


def embeddings_to_bytes(vectors: Floats) -> bytes:
    """One vector, or several after each other."""
    rows = np.empty(vectors.shape[:-1], STORED)
    rows["scale"] = np.maximum(np.abs(vectors).max(axis=-1), 1e-20) / 127
    rows["whole"] = np.round(vectors / rows["scale"][..., None])
    return rows.tobytes()


def word_embeddings_from(stored: Iterable[bytes]) -> Floats:
    """(n, 768)."""
    rows = np.frombuffer(b"".join(stored), STORED)
    return rows["whole"] * rows["scale"][:, None]


def products(stored: bytes, directions: Floats) -> Floats:
    """(n, k): the dot product of each stored vector with each of the (k, 768) directions."""
    rows = np.frombuffer(stored, STORED)
    whole = rows["whole"].astype(np.float32)
    # For a few directions, one at a time is quicker than a product of matrices.
    return np.stack([whole @ direction for direction in directions], axis=1) * rows["scale"][:, None]
