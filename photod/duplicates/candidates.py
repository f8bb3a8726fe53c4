"""Which of a picture's neighbours are worth comparing pixel by pixel, judged from the catalog alone."""

from collections.abc import Sequence, Set
from itertools import islice

import numpy as np

from photod.duplicates.cells import paired_share
from photod.duplicates.circumstances import far_apart
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.fingerprint import layout_likeness

MOST_CANDIDATES = 8
SAME_LAYOUT = 0.98  # enough alone: an embedding moves far when a copy is toned, or its orientation misjudged
CLOSE_LAYOUT = 0.9
LEAST_CONTENT = 0.5
# Kinship is the similarity of the embeddings plus this much for the share of cells that pair off.
PAIRED_CELLS = 1.5
KIN = 1.2
KIN_IF_HINTED = 1.12  # next in sequence, or of a close layout
KIN_IF_FAR_APART = 1.3  # only an edit is still possible
TURNED_ALLOWANCE = 0.2  # one of the two may have been described lying on its side


def shortlist(
    shot: ComparedPicture, neighbours: Sequence[ComparedPicture], in_sequence: Set[str]
) -> list[ComparedPicture]:
    """The most promising neighbours, best first. `in_sequence` holds the hashes of those next in name or time."""
    if not neighbours:
        return []
    content = (np.array([other.signature.embedding for other in neighbours]) * shot.signature.embedding).sum(axis=1)
    layout = layout_likeness(shot.fingerprint, [other.fingerprint for other in neighbours]).max(axis=(1, 2))

    def worth_comparing(number: int) -> bool:
        other = neighbours[number]
        if layout[number] >= SAME_LAYOUT:
            return True
        hinted = other.sha256 in in_sequence or layout[number] >= CLOSE_LAYOUT
        needed = KIN_IF_FAR_APART if far_apart(shot, other) else KIN_IF_HINTED if hinted else KIN
        needed -= TURNED_ALLOWANCE * (shot.rotation != other.rotation)
        first, second = sorted((shot, other), key=lambda each: each.sha256)
        return content[number] + PAIRED_CELLS * paired_share(first.signature, second.signature) >= needed

    possible = np.flatnonzero((content >= LEAST_CONTENT) | (layout >= SAME_LAYOUT)).tolist()
    # Layout counts by its distance from perfect, so that a copy outranks the frames of a burst.
    promise = content - 0.1 * np.log(np.maximum(1 - layout, 1e-5))
    ranked = sorted(possible, key=lambda number: (-promise[number], neighbours[number].sha256))
    return [neighbours[number] for number in islice(filter(worth_comparing, ranked), MOST_CANDIDATES)]
