"""Cutting a sequence into parts that are clustered on their own.

A long pause always cuts. Where photos run on without one, as in a folder of scans, the sequence is also cut at each
break that is the sharpest within REACH items either way. Both rules look only at the items nearby, so the cuts do
not depend on the order of arrival, and a new photo moves none that is more than REACH items from it.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from photod.catalog import events
from photod.catalog.database import Catalog
from photod.catalog.events import SequenceItem
from photod.features.description import Floats
from photod.features.signature import embeddings_from

LONG_PAUSE = 6 * 3600
REACH = 400


class Surroundings(NamedTuple):
    parts: list[tuple[Sequence[SequenceItem], Floats]]  # with their embeddings
    settled: Sequence[SequenceItem]  # a change to any of these can affect nothing outside the parts


def surroundings(catalog: Catalog, picture_id: int) -> Surroundings:
    """All the parts that this picture can affect."""
    limit = 5 * REACH
    while True:
        before, after = (
            list(islice(_until_a_pause(events.items_from(catalog, picture_id, forward)), limit))
            for forward in (False, True)
        )
        if not after:
            return Surroundings([], [])
        items, own = before[:0:-1] + after, len(before) - 1
        embeddings = embeddings_from([item.summary for item in items])
        cuts = [0] * (len(before) < limit) + _sharpest_breaks(items, embeddings) + [len(items)] * (len(after) < limit)
        cuts = [cut for cut in cuts if cut < own - REACH - 1][-1:] + [cut for cut in cuts if cut >= own - REACH - 1]
        if cuts:
            first = cuts[0] + REACH + 1 if cuts[0] else 0
            last = cuts[-1] - REACH - 1 if cuts[-1] < len(items) else len(items)
            if first <= own < last:
                parts = [(items[start:end], embeddings[start:end]) for start, end in pairwise(cuts)]
                return Surroundings(list(parts), items[first:last])
        limit *= 2


def _until_a_pause(items: Iterator[SequenceItem]) -> Iterator[SequenceItem]:
    moment = None
    for item in items:
        if moment is not None and abs(item.moment - moment) > LONG_PAUSE:
            return
        moment = item.moment
        yield item


def _sharpest_breaks(items: Sequence[SequenceItem], embeddings: Floats) -> list[int]:
    """The items that start a part. The longer pause is the sharper break, then the greater change of content."""
    if len(items) <= 2 * REACH + 1:
        return []
    pauses = np.diff([item.moment for item in items])
    likeness = np.einsum("nd,nd->n", embeddings[:-1], embeddings[1:], dtype=float).round(6)
    hashes = np.array([item.position[-8:] for item in items[1:]])
    ranks = np.lexsort((hashes, -likeness, pauses)).argsort().astype(np.int32)
    highest = np.lib.stride_tricks.sliding_window_view(ranks, 2 * REACH + 1).max(axis=1)
    return (np.flatnonzero(ranks[REACH:-REACH] == highest) + REACH + 1).tolist()
