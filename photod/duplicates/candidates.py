"""Which of a picture's neighbours are worth comparing pixel by pixel, judged from the catalog alone."""

from collections.abc import Sequence, Set

import numpy as np

from photod.duplicates.circumstances import far_apart
from photod.duplicates.fingerprint import layout_likeness
from photod.duplicates.shot import Shot

MOST_CANDIDATES = 8
SAME_LAYOUT = 0.97  # enough alone: an embedding moves far when a copy is toned, or its orientation misjudged
CLOSE_LAYOUT = 0.88
# The embedding similarity that a pair needs.
ANYWHERE = 0.72
HINTED = 0.62  # next to each other in sequence, or of a close layout
FAR_APART = 0.78  # only a crop or the like is still possible


def shortlist(shot: Shot, neighbours: Sequence[Shot], in_sequence: Set[str]) -> list[Shot]:
    """The most promising neighbours, best first. `in_sequence` holds the hashes of those next in name or time."""
    if not neighbours:
        return []
    content = np.array([other.signature.embedding for other in neighbours], np.float32) @ shot.signature.embedding
    layout = layout_likeness(shot.fingerprint, [other.fingerprint for other in neighbours]).max(axis=(1, 2))

    def worth_comparing(number: int) -> bool:
        other = neighbours[number]
        if layout[number] >= SAME_LAYOUT:
            return True
        if layout[number] >= CLOSE_LAYOUT:
            return content[number] >= HINTED
        if far_apart(shot, other):
            return content[number] >= FAR_APART
        return content[number] >= (HINTED if other.sha256 in in_sequence else ANYWHERE)

    possible = np.flatnonzero((content >= HINTED) | (layout >= SAME_LAYOUT)).tolist()
    # Layout counts by its distance from perfect, so that a copy outranks any number of burst frames.
    promise = content - 0.1 * np.log(np.maximum(1 - layout, 1e-5))
    ranked = sorted(filter(worth_comparing, possible), key=lambda n: (-promise[n], neighbours[n].sha256))
    return [neighbours[number] for number in ranked[:MOST_CANDIDATES]]
