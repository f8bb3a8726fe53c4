"""Query by example: by what a photo shows, by its colours, or by its composition."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from photod.catalog import events, pictures, search
from photod.catalog.database import Catalog
from photod.catalog.pictures import Appearance
from photod.catalog.search import Query
from photod.features.description import Floats
from photod.features.signature import embeddings_from

SHORTLIST = 200
TAG_WEIGHT = 0.15


class QueryExample(NamedTuple):
    picture_id: int | None  # where it is in the catalog; it and its copies are then left out of the results
    summary: bytes
    appearance: Appearance
    rotation: int
    tags: Collection[str]


def example_from(catalog: Catalog, picture_id: int) -> QueryExample:
    picture = pictures.load(catalog, [picture_id])[picture_id]
    tags = [tag for tag, *_ in pictures.tags_of(catalog, picture_id)]
    summary, _ = pictures.stored_features(catalog, picture_id)
    return QueryExample(picture_id, summary, picture.appearance, picture.described_rotation, tags)


def most_alike(catalog: Catalog, example: QueryExample, query: Query, by: str, limit: int) -> dict[int, float]:
    """Leads with their scores, the best first. `by` is content, colour or composition, and `limit` -1 for all."""
    score = {"content": _by_content, "colour": _by_colour, "composition": _by_composition}[by](example)
    ids, scores = [np.empty(0, int)], [np.empty(0, np.float32)]
    for batch in search.features(catalog, query, looks=by != "content"):
        batch_ids, *columns = zip(*batch, strict=True)
        ids.append(np.array(batch_ids))
        scores.append(score(*columns))
    itself = example.picture_id and events.lead_of(catalog, example.picture_id)
    ranked = (pair for pair in _present(catalog, np.concatenate(ids), np.concatenate(scores)) if pair[0] != itself)
    best = dict(islice(ranked, None if limit < 0 else max(limit, SHORTLIST)))
    if by == "content" and best:
        best = _reranked(catalog, example, best)
    return dict(islice(best.items(), None if limit < 0 else limit))


def _present(catalog: Catalog, ids: Any, scores: Floats) -> Iterator[tuple[int, float]]:
    order = np.argsort(-scores, kind="stable")
    for start in range(0, len(order), 2 * SHORTLIST):
        places = order[start : start + 2 * SHORTLIST]
        batch = dict(zip(ids[places].tolist(), scores[places].tolist(), strict=True))
        present = search.present_among(catalog, batch)
        yield from (pair for pair in batch.items() if pair[0] in present)


def _reranked(catalog: Catalog, example: QueryExample, scores: dict[int, float]) -> dict[int, float]:
    """Pictures of the example's classes move up, as Vailaya's classifiers narrow a search. A wrong tag hides none."""
    shared, carried = dict.fromkeys(scores, 0), dict.fromkeys(scores, 0)
    for id_, tag in search.tags_among(catalog, scores):
        shared[id_] += tag in example.tags
        carried[id_] += 1
    for id_ in scores:
        agreement = (2 * shared[id_] + 1) / (len(example.tags) + carried[id_] + 1)
        scores[id_] += TAG_WEIGHT * (agreement - 1)
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def _by_content(example: QueryExample) -> Callable[..., Floats]:
    embedding = embeddings_from([example.summary])[0]
    return lambda summaries: embeddings_from(summaries) @ embedding


def _by_colour(example: QueryExample) -> Callable[..., Floats]:
    from photod.features.colour_layout import colour_likeness  # loads OpenCV

    return lambda colour_layouts, miniatures, rotations: colour_likeness(
        example.appearance.colour_layout, colour_layouts
    )


def _by_composition(example: QueryExample) -> Callable[..., Floats]:
    """Half by the regions' shapes, and half by where the light and dark lie."""
    from photod.features.colour_layout import shapes_from

    shapes = shapes_from([example.appearance.colour_layout], [example.rotation])[0]
    layout = _layouts([example.appearance.miniature], [example.rotation])[0]

    def score(colour_layouts: Sequence[bytes], miniatures: Sequence[bytes], rotations: Sequence[int]) -> Floats:
        distances = np.linalg.norm(shapes_from(colour_layouts, rotations) - shapes, axis=1)
        return (np.maximum(1 - distances, 0) + _layouts(miniatures, rotations) @ layout) / 2

    return score


def _layouts(miniatures: Sequence[bytes], rotations: Sequence[int]) -> Floats:
    """Upright, and scaled so that a dot product is a correlation."""
    squares = np.frombuffer(b"".join(miniatures), np.uint8).reshape(-1, 8, 8).astype(np.float32)
    for quarters in (1, 2, 3):
        turned = np.array(rotations) == 90 * quarters
        squares[turned] = np.rot90(squares[turned], -quarters, axes=(1, 2))
    rows = squares.reshape(len(squares), -1)
    rows -= rows.mean(axis=1, keepdims=True)
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1)
