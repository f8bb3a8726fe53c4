"""Which of a picture's neighbours are worth comparing pixel by pixel, judged from the catalog alone."""

from collections.abc import Sequence, Set

import numpy as np

from photod.duplicates.cells import paired_share
from photod.duplicates.circumstances import dated_apart, far_apart
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.fingerprint import layout_likeness

MOST_CANDIDATES = 8  # bounds the work for a picture, however long the burst
MOST_OTHER_SHOTS = 4  # of those, with another capture time; grouping joins the rest of a burst
SAME_LAYOUT = 0.98  # enough alone: an embedding moves far when a copy is toned, or its orientation misjudged
CLOSE_LAYOUT = 0.9  # what a slight crop keeps
LEAST_CONTENT = 0.5  # the similarity of embeddings below which pictures show other things
# Kinship is the similarity of the embeddings plus this much for the share of cells that pair off.
PAIRED_CELLS = 1.5
KIN = 1.2  # a crop to half the frame keeps this
KIN_IF_HINTED = 1.12  # next in sequence, or of a close layout
KIN_IF_DATED_APART = 1.28  # a retake or a slight edit is all that is likely, and they have more
KIN_IF_FAR_APART = 1.45  # only a slight edit is still possible
TURNED_ALLOWANCE = 0.2  # one of the two may have been described lying on its side
LAYOUT_PROMISE = 0.1  # in similarity, for each factor of e nearer a perfect layout, so a copy outranks a burst's frames
SEQUENCE_PROMISE = 0.1  # in similarity: a retake is seldom far from its first shot


def shortlist(
    picture: ComparedPicture, neighbours: Sequence[ComparedPicture], in_sequence: Set[str]
) -> list[ComparedPicture]:
    """Return the most promising neighbours, best first. `in_sequence` has the hashes of those next in name or time."""
    if not neighbours:
        return []
    content = (np.array([other.signature.embedding for other in neighbours]) * picture.signature.embedding).sum(axis=1)
    layout = layout_likeness(picture.fingerprint, [other.fingerprint for other in neighbours]).max(axis=(1, 2))
    beside = np.array([other.sha256 in in_sequence for other in neighbours])
    promise = content - LAYOUT_PROMISE * np.log(np.maximum(1 - layout, 1e-5)) + SEQUENCE_PROMISE * beside
    possible = np.flatnonzero((content >= LEAST_CONTENT) | (layout >= SAME_LAYOUT)).tolist()

    chosen: list[ComparedPicture] = []
    other_shots = 0
    for number in sorted(possible, key=lambda number: (-promise[number], neighbours[number].sha256)):
        other = neighbours[number]
        other_shot = dated_apart(picture, other)
        if len(chosen) == MOST_CANDIDATES or (other_shot and other_shots == MOST_OTHER_SHOTS):
            continue
        hinted = bool(beside[number] or layout[number] >= CLOSE_LAYOUT)
        if layout[number] >= SAME_LAYOUT or _are_kin(picture, other, content[number], hinted):
            chosen.append(other)
            other_shots += other_shot
    return chosen


def _are_kin(a: ComparedPicture, b: ComparedPicture, content: float, hinted: bool) -> bool:
    if dated_apart(a, b):
        needed = KIN_IF_FAR_APART if far_apart(a, b) else KIN_IF_DATED_APART
    else:
        needed = KIN_IF_HINTED if hinted else KIN
    first, second = sorted((a, b), key=lambda each: each.sha256)
    kinship = content + PAIRED_CELLS * paired_share(first.signature, second.signature)
    return kinship >= needed - TURNED_ALLOWANCE * (a.rotation != b.rotation)
