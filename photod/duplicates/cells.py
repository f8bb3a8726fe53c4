"""Matches the stored grids of two pictures, which needs no pixels.

Each cell of one picture is looked for in the other. In a retake all are found, and they move as one.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.features.description import GRID, REGIONS, Floats
from photod.features.signature import Signature

# Each cell's x and y, from the middle of the picture, in picture widths and heights.
PLACES = ((np.indices((GRID, GRID))[::-1].reshape(2, -1).T + 0.5) / GRID - 0.5).astype(np.float32)
DISTANCES = np.linalg.norm(PLACES[:, None] - PLACES[None], axis=2)
CENTRAL = np.exp(-(PLACES**2).sum(axis=1) / (2 * 0.3**2))  # people put their subject near the middle
TRAVEL_COST = 0.4  # in similarity, for a whole picture's width
FORGIVEN = 0.6  # of a cell's weight, where it is sky or vegetation, which change by themselves
FEWEST_PAIRED = 8  # an affine motion has six unknowns
ADJACENT = DISTANCES < 1.5 / GRID
RIVAL = 0.04  # in similarity: an adjacent cell that matches this nearly as well shares the match
ON_COURSE = 0.5 / GRID  # a cell that misses the common motion by this little still follows it
OFF_COURSE = 0.2  # a wider miss is a false match, whatever its size
STIFFNESS = 0.02  # holds the motion to a shift where the paired cells lie in a line
BORDER = (np.abs(PLACES[:, 0]) > 0.5 - 1 / GRID) | (PLACES[:, 1] < 1 / GRID - 0.5)  # a subject often reaches the bottom
BACKDROP = 3  # the rank of the border cell that a cell is held against, since the subject may touch a few
OTHER_SUBJECT = 0.05  # the weight of what merely stands out, beside a person
_REMEMBERED = 256


@dataclass(frozen=True)
class Cells:
    """One picture's grid, turned as its signature is."""

    signature: Signature
    regions: Floats  # (GRID, GRID, 3): the probabilities of people, of sky or vegetation, and of text


@dataclass(frozen=True)
class CellMatch:
    content: float  # the similarity of the embeddings
    paired: float  # the share of cells that are each other's best match
    found_nearby: float  # how well the cells that matter are found close to where they were
    strangest: float  # how well the least familiar patch of either picture is found in the other
    travel: float  # how far a cell lies from its match, in picture widths
    disorder: float  # how far paired cells stray from `motion`, in picture widths
    motion: NDArray[np.float64]  # 3x3 affine, between PLACES
    people: float  # the share of the fuller picture
    scenery: float  # the mean share of sky and vegetation
    text: float  # the share of the fuller picture


def cells_of(signature: Signature, regions: Mapping[str, Floats]) -> Cells:
    scenery = np.maximum(regions["sky"], regions["vegetation"])
    return Cells(signature, np.dstack([regions["people"], scenery, regions["text"]]))


def paired_share(a: Signature, b: Signature) -> float:
    """Return the share of cells that are each other's best match. Two kitchens have like embeddings, but few."""
    return float(_mutual(_directions(a)[1] @ _directions(b)[1].T).mean())


def subject_of(signature: Signature, people: Floats) -> Floats:
    """Return (GRID, GRID) weights for where the subject is: people, or else what is unlike the top and the sides."""
    cells = _directions(signature)[1]
    likeness = np.partition(cells @ cells[BORDER].T, -BACKDROP)[:, -BACKDROP]
    weights = CENTRAL * (people.ravel() ** 2 + OTHER_SUBJECT * (1.02 - likeness) ** 3)
    return np.asarray(weights, np.float32).reshape(GRID, GRID)


def match_cells(a: Cells, b: Cells) -> CellMatch:
    similarity, distinct = (
        ours @ theirs.T for ours, theirs in zip(_directions(a.signature), _directions(b.signature), strict=True)
    )
    nearby, travel, strangest = zip(_search(a, similarity), _search(b, similarity.T), strict=True)
    paired = _mutual(distinct)
    motion, disorder = _common_motion(distinct, paired)
    people, scenery, text = np.array([a.regions, b.regions]).mean(axis=(1, 2)).T.tolist()
    return CellMatch(
        content=float(a.signature.embedding @ b.signature.embedding),
        paired=float(paired.mean()),
        found_nearby=sum(nearby) / 2,
        strangest=min(strangest),
        travel=sum(travel) / 2,
        disorder=disorder,
        motion=motion,
        people=max(people),
        scenery=sum(scenery) / 2,
        text=max(text),
    )


@lru_cache(_REMEMBERED)
def _directions(signature: Signature) -> tuple[Floats, Floats]:
    """Return the cells as unit vectors: as they are, and less what all cells of the picture share."""
    cells = signature.grid[..., len(REGIONS) :].reshape(GRID * GRID, -1)
    plain, distinct = (
        rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6) for rows in (cells, cells - cells.mean(axis=0))
    )
    return plain, distinct


def _search(own: Cells, similarity: Floats) -> tuple[float, float, float]:
    """Return how well the cells are found nearby, how far away, and how well the strangest patch is."""
    rows, matched = np.arange(len(similarity)), similarity.argmax(axis=1)
    best, forgiven = similarity[rows, matched], FORGIVEN * own.regions[..., 1].ravel()
    weights = CENTRAL * (1 - forgiven)
    nearby = (similarity - TRAVEL_COST * DISTANCES).max(axis=1) @ weights / weights.sum()
    excused = best + forgiven * np.maximum(best.mean() - best, 0)
    # Whatever is at the very edge may simply have left the frame.
    strangest = cv2.blur(excused.reshape(GRID, GRID), (3, 3))[2:-2, 2:-2].min()
    return float(nearby), float(DISTANCES[rows, matched].mean()), float(strangest)


def _mutual(similarity: Floats) -> NDArray[np.bool_]:
    return similarity.argmax(axis=0)[similarity.argmax(axis=1)] == np.arange(len(similarity))


def _common_motion(similarity: Floats, paired: NDArray[np.bool_]) -> tuple[NDArray[np.float64], float]:
    """Fit one affine motion to the paired cells, with less weight on those that miss it. Add the mean miss."""
    if paired.sum() < FEWEST_PAIRED:
        return np.eye(3), OFF_COURSE
    rows = similarity[paired]
    shares = np.exp((rows - rows.max(axis=1, keepdims=True)) / RIVAL) * ADJACENT[rows.argmax(axis=1)]
    source = np.column_stack([PLACES[paired], np.ones(len(rows))])
    moves = shares @ PLACES / shares.sum(axis=1, keepdims=True) - source[:, :2]
    weighted, prior = source.T, np.diag([STIFFNESS, STIFFNESS, 0])
    for _ in range(5):
        fitted = cv2.solve(weighted @ source + prior, weighted @ moves)[1]
        misses = np.hypot(*(source @ fitted - moves).T)
        weighted = source.T / (1 + (misses / ON_COURSE) ** 2) ** 2
    return np.eye(3) + np.vstack([fitted.T, np.zeros(3)]), float(np.minimum(misses, OFF_COURSE).mean())
