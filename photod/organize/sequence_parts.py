"""Cutting a sequence into stretches that are clustered on their own.

A long pause always cuts. Where photos run on without one, as in a folder of scans, the sequence is also cut at each
break that is the sharpest within REACH frames either way. Both rules look only at the frames nearby, so the cuts do
not depend on the order of arrival, and a new photo moves none that is more than REACH frames from it.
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
    stretches: list[tuple[Sequence[SequenceItem], Floats]]  # with their embeddings
    settled: Sequence[SequenceItem]  # a change to any of these can affect nothing outside the stretches


def surroundings(catalog: Catalog, picture_id: int) -> Surroundings:
    """All the stretches that this picture can affect."""
    limit = 5 * REACH
    while True:
        before, after = (
            list(islice(_until_a_pause(events.frames_from(catalog, picture_id, forward)), limit))
            for forward in (False, True)
        )
        if not after:
            return Surroundings([], [])
        frames, own = before[:0:-1] + after, len(before) - 1
        embeddings = embeddings_from([frame.summary for frame in frames])
        cuts = [0] * (len(before) < limit) + _sharpest_breaks(frames, embeddings) + [len(frames)] * (len(after) < limit)
        cuts = [cut for cut in cuts if cut < own - REACH - 1][-1:] + [cut for cut in cuts if cut >= own - REACH - 1]
        if cuts:
            first = cuts[0] + REACH + 1 if cuts[0] else 0
            last = cuts[-1] - REACH - 1 if cuts[-1] < len(frames) else len(frames)
            if first <= own < last:
                stretches = [(frames[start:end], embeddings[start:end]) for start, end in pairwise(cuts)]
                return Surroundings(list(stretches), frames[first:last])
        limit *= 2


def _until_a_pause(frames: Iterator[SequenceItem]) -> Iterator[SequenceItem]:
    moment = None
    for frame in frames:
        if moment is not None and abs(frame.moment - moment) > LONG_PAUSE:
            return
        moment = frame.moment
        yield frame


def _sharpest_breaks(frames: Sequence[SequenceItem], embeddings: Floats) -> list[int]:
    """The frames that start a stretch. The longer pause is the sharper break, then the greater change of content."""
    if len(frames) <= 2 * REACH + 1:
        return []
    pauses = np.diff([frame.moment for frame in frames])
    likeness = np.einsum("nd,nd->n", embeddings[:-1], embeddings[1:], dtype=float).round(6)
    hashes = np.array([frame.position[-8:] for frame in frames[1:]])
    ranks = np.lexsort((hashes, -likeness, pauses)).argsort().astype(np.int32)
    highest = np.lib.stride_tricks.sliding_window_view(ranks, 2 * REACH + 1).max(axis=1)
    return (np.flatnonzero(ranks[REACH:-REACH] == highest) + REACH + 1).tolist()
