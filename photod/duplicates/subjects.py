"""Stage three: what changed (Jaimes 2003, 5.3.5.3).

Each cell of one picture is looked for nearby in the other. Found, it is a subject that moved; not found, it is
another subject. Sky and vegetation change by themselves and are forgiven. People are held to their clothes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.features.description import GRID, REGIONS, Floats, Pixels
from photod.features.signature import Signature

PLACES = ((np.stack(np.meshgrid(np.arange(GRID), np.arange(GRID)), axis=2).reshape(-1, 2) + 0.5) / GRID - 0.5).astype(
    np.float32
)
DISTANCES = np.linalg.norm(PLACES[:, None] - PLACES[None], axis=2)
CENTRAL = np.exp(-(PLACES**2).sum(axis=1) / (2 * 0.3**2))
TRAVEL_COST = 0.4  # in similarity, for a whole picture's width
FORGIVEN = 0.6  # of a cell's weight, where it is sky or vegetation


@dataclass(frozen=True)
class Cells:
    """One picture's grid, row by row."""

    embedding: Floats
    features: Floats  # (cells, channels), each of unit length
    colours: Floats  # (cells, 3), YCrCb
    scenery: Floats  # the probability of sky or vegetation
    people: Floats


@dataclass(frozen=True)
class Subjects:
    content: float  # the similarity of the whole pictures
    found_nearby: float  # how well the cells that matter are found close to where they were
    found_anywhere: float
    strangest: float  # how well the least familiar patch of either picture is found in the other
    travel: float  # how far a cell lies from its match, in picture widths
    disorder: float  # how far cells stray from one common motion, in picture widths
    people: float  # how much of the fuller picture is people
    people_found: float
    clothes: float  # the colour distance between people's cells and their matches


def paired_share(a: Signature, b: Signature) -> float:
    """The share of cells that are each other's best match. Two kitchens have like embeddings, but few of these."""
    first, second = (_unit(cells - cells.mean(axis=0)) for cells in (_appearance(a), _appearance(b)))
    return float(_mutual(first @ second.T).mean())


def cells_of(signature: Signature, miniature: Pixels, regions: Mapping[str, Floats]) -> Cells:
    features = _appearance(signature)
    colours = cv2.cvtColor(cv2.resize(miniature, (GRID, GRID), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YCrCb)
    return Cells(
        signature.embedding,
        _unit(features),
        colours.reshape(-1, 3).astype(np.float32),
        np.maximum(regions["sky"], regions["vegetation"]).ravel(),
        regions["people"].ravel(),
    )


def follow_subjects(a: Cells, b: Cells) -> Subjects:
    similarity = a.features @ b.features.T
    searches = _search(a, b, similarity), _search(b, a, similarity.T)
    best, nearby, travel, strangest, persons, tint = (np.array(each) for each in zip(*searches, strict=True))
    usual = float(best.mean())
    # Two imagined cells that match ordinarily keep a speck of a person from deciding anything.
    count = persons.sum() + 2
    return Subjects(
        content=float(a.embedding @ b.embedding),
        found_nearby=float(nearby.mean()),
        found_anywhere=usual,
        strangest=float(strangest.min()),
        travel=float(travel.mean()),
        disorder=_disorder(similarity),
        people=float(persons.mean(axis=1).max()),
        people_found=float(((persons * best).sum() + 2 * usual) / count),
        clothes=float((persons * tint).sum() / count),
    )


class _Search(NamedTuple):
    """How one picture's cells fare in the other."""

    best: Floats
    nearby: float
    travel: Floats
    strangest: float
    persons: Floats
    tint: Floats


def _search(own: Cells, other: Cells, similarity: Floats) -> _Search:
    best, matched = similarity.max(axis=1), similarity.argmax(axis=1)
    weights = CENTRAL * (1 - FORGIVEN * own.scenery)
    excused = best + FORGIVEN * own.scenery * np.maximum(best.mean() - best, 0)
    tint = own.colours - other.colours[matched]
    return _Search(
        best=best,
        nearby=float(np.average((similarity - TRAVEL_COST * DISTANCES).max(axis=1), weights=weights)),
        travel=DISTANCES[np.arange(len(matched)), matched],
        # Whatever is at the very edge may simply have left the frame.
        strangest=float(cv2.blur(excused.reshape(GRID, GRID), (3, 3))[2:-2, 2:-2].min()),
        persons=own.people * (own.people > 0.5),
        # Less what all cells share, which is the light. Hue counts for more than brightness.
        tint=np.linalg.norm((tint - np.median(tint, axis=0)) * (0.3, 1, 1), axis=1),
    )


def _appearance(signature: Signature) -> Floats:
    return signature.grid[..., len(REGIONS) :].reshape(GRID * GRID, -1)


def _unit(rows: Floats) -> Floats:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)


def _mutual(similarity: Floats) -> NDArray[np.bool_]:
    return similarity.argmax(axis=0)[similarity.argmax(axis=1)] == np.arange(len(similarity))


def _disorder(similarity: Floats) -> float:
    """Fit one affine motion to the cells that choose each other, giving less weight to those that miss it."""
    mutual = _mutual(similarity)
    if mutual.sum() < 8:
        return 0.2
    source, target = np.c_[PLACES[mutual], np.ones(mutual.sum())], PLACES[similarity.argmax(axis=1)[mutual]]
    weights = np.ones((len(source), 1))
    for _ in range(5):
        motion = np.linalg.lstsq(source * weights, target * weights)[0]
        misses = np.linalg.norm(source @ motion - target, axis=1)
        weights = 1 / np.sqrt(1 + (misses[:, None] / 0.06) ** 2)
    return float(np.minimum(misses, 0.2).mean())
