"""Stage three: what changed (Jaimes 2003, 5.3.5.3).

A subject that only moved keeps its colours, and its parts are found nearby. Another subject brings its own. So the
strongest change area is cut from both pictures and enlarged, the people are held to their clothes, and writing is held
to its strokes. Sky and vegetation change by themselves and are forgiven.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from photod.duplicates.align import Alignment, Matrix, Size, frame_to_frame
from photod.duplicates.changes import Changes, along
from photod.duplicates.palette import Palette, colours_of, squared_distances
from photod.duplicates.prepared_picture import Grey, PreparedPicture, laid_over, size_of
from photod.features.description import Floats, Pixels

Box = tuple[int, int, int, int]  # left, top, width and height, in the first picture's small pixels

AT_THE_EDGE = 0.4  # the weight of a change there, against 1 in the middle
FORGIVEN = 0.7  # of the weight of a change in sky or vegetation
NOT_A_PERSON = 0.35  # the weight of other changes beside people's, in choosing where to look
FIGURE = 13  # small pixels across a distant figure
AREA_EDGE = 0.35  # of a change area's peak, where it ends
MARGIN = 4  # small pixels round it, in which a subject that moved is found
BOX_SIDES = 20, 64  # small pixels: the preview has no finer detail for less, and more needs no closer look
CLOSE_SIDE = 48  # pixels at which the box is compared
SEARCH_SIDE = 24  # at this size a pixel is a collar or a sleeve
LEAST_AREA = 60  # pixels of a palette; a speck's colours count for less
LEAST_TEXT = 0.25  # the text detector is shy of slides, so a low probability is enough to look
TEXT_EDGE = 0.2  # the probability at which the text ends
LETTER, WORD = (7, 7), (13, 13)  # on a screen across a room, at twice the small size
SCREEN = (15, 15)  # small pixels over which a screen moves as one
FAINTEST_INK = 3  # the variance of the faintest strokes; less is noise
LEAST_INK = 200  # pixels: about a word


@dataclass(frozen=True)
class LocalAnalysis:
    """Each finding grows with the difference."""

    area_colours: float  # how far the colours of what changed differ, in the strongest change area
    new_colour: float  # the distance from its least familiar colours to the nearest in the other picture
    new_part: float  # the same for small patches, as a multiple of the usual distance
    changed_people: float  # the mean difference where there are people, 0 to 1
    clothes: float  # how far the colours of all the people differ
    changed_clothes: float  # the same, where people changed
    writing: float  # the share of the writing whose strokes do not agree
    peak: float  # the difference in the strongest change area, 0 to 1


def analyse_changes(
    pictures: tuple[PreparedPicture, PreparedPicture],
    regions: tuple[Floats, Floats],
    alignment: Alignment,
    changes: Changes,
) -> LocalAnalysis:
    """Examine the change areas.

    `regions` has each picture's (rows, columns, 3) probabilities of people, scenery and text, as displayed.
    """
    size, overlap = size_of(changes.overlap), changes.overlap.astype(np.float32)
    ours = _cut(regions[0], (0, 0, *size_of(regions[0])), size)
    to_grid = (
        frame_to_frame(pictures[1].size, size_of(regions[1]), 0)
        @ alignment.matrix
        @ frame_to_frame(size, pictures[0].size, 0)
    )
    theirs = laid_over(regions[1], to_grid, size)
    people, scenery, text = np.moveaxis(np.maximum(ours, theirs), 2, 0)
    central = np.outer(*(np.sqrt(np.hanning(length + 2)[1:-1], dtype=np.float32) for length in overlap.shape))
    weights = (AT_THE_EDGE + (1 - AT_THE_EDGE) * central) * (1 - FORGIVEN * scenery)

    area = _strongest(changes.difference**2 * weights * (NOT_A_PERSON + people))
    first, second = _enlarged(pictures, alignment, changes, area)
    moved = _cut(changes.moved**2 * weights, area, size_of(first))
    new_colour, new_part = _unfamiliar(first, second, _cut(weights, area, (SEARCH_SIDE, SEARCH_SIDE)))

    palette = Palette(*map(_halved, changes.pictures))
    our_people, their_people = (_halved(each[..., 0] * overlap) for each in (ours, theirs))
    changed_people = _halved(changes.difference * people)
    return LocalAnalysis(
        area_colours=Palette(first, second).distance(moved, moved, LEAST_AREA),
        new_colour=new_colour,
        new_part=new_part,
        changed_people=float(changed_people.sum() / (_halved(people * overlap).sum() + LEAST_AREA / 2)),
        clothes=palette.distance(our_people, their_people, LEAST_AREA),
        changed_clothes=palette.distance(changed_people, changed_people, LEAST_AREA / 2),
        writing=_other_writing(pictures, alignment, changes, text * overlap * (1 - people)),
        peak=float((cv2.blur(changes.difference, (FIGURE, FIGURE)) * weights).max()),
    )


def _strongest(change: Floats) -> Box:
    """Return a box round the strongest change area, so that a small subject is enlarged the most."""
    smooth = cv2.blur(change, (FIGURE, FIGURE))
    _, peak, _, (x, y) = cv2.minMaxLoc(smooth)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((smooth >= AREA_EDGE * peak).astype(np.uint8))
    corner, extent = boxes[labels[y, x], :2], boxes[labels[y, x], 2:4]
    frame = np.array(size_of(change))
    sides = np.minimum(np.clip(extent + 2 * MARGIN, *BOX_SIDES), frame)
    left, top = np.clip(corner + extent // 2 - sides // 2, 0, frame - sides).tolist()
    return left, top, int(sides[0]), int(sides[1])


def _enlarged(
    pictures: tuple[PreparedPicture, PreparedPicture], alignment: Alignment, changes: Changes, box: Box
) -> tuple[Pixels, Pixels]:
    size = 2 * CLOSE_SIDE, 2 * CLOSE_SIDE  # and then halved, since warping alone would skip pixels
    to_first = _to_picture(box, size, pictures[0])
    first = np.asarray(cv2.LUT(laid_over(pictures[0].pixels, to_first, size), changes.tone_curves[0]), np.uint8)
    second = cv2.LUT(laid_over(pictures[1].pixels, alignment.matrix @ to_first, size), changes.tone_curves[1])
    in_both = _cut(changes.overlap.astype(np.float32), box, size) == 1
    return _halved(first), _halved(np.where(in_both[..., None], second, first).astype(np.uint8))


def _unfamiliar(first: Pixels, second: Pixels, weights: Floats) -> tuple[float, float]:
    """Look for each colour and each small patch of either picture anywhere in the other."""
    colours = [colours_of(_halved(each)).reshape(SEARCH_SIDE, SEARCH_SIDE, 3) for each in (first, second)]
    # A patch is a pixel and its four diagonal neighbours.
    patches = [
        np.dstack([c[1:-1, 1:-1], c[:-2, :-2], c[:-2, 2:], c[2:, :-2], c[2:, 2:]]) / np.float32(5**0.5) for c in colours
    ]
    by_colour, by_patch = _nearest(*colours), _nearest(*patches)
    new_colour = (cv2.blur(by_colour, (4, 4)) * weights).max()
    new_part = (cv2.blur(by_patch, (5, 5)) * weights[1:-1, 1:-1]).max()
    return float(new_colour), float((new_part + 1) / (np.median(by_patch) + 2))


def _nearest(first: Floats, second: Floats) -> Floats:
    """Return, for each place, the greater of the distances from either picture's value to the other's nearest."""
    table = squared_distances(first.reshape(-1, first.shape[2]), second.reshape(-1, second.shape[2]))
    return np.sqrt(np.maximum(table.min(axis=0), table.min(axis=1)).clip(0)).reshape(first.shape[:2])


def _other_writing(
    pictures: tuple[PreparedPicture, PreparedPicture], alignment: Alignment, changes: Changes, text: Floats
) -> float:
    """Compare the strokes on a slide, a board or a sign, at twice the small size."""
    if text.max() < LEAST_TEXT:
        return 0
    left, top, width, height = cv2.boundingRect((text > TEXT_EDGE).astype(np.uint8))
    box, size = (left, top, width, height), (2 * width, 2 * height)
    to_first = _to_picture(box, size, pictures[0])
    one = laid_over(pictures[0].grey, to_first, size)
    other = laid_over(pictures[1].grey, alignment.matrix @ to_first, size)
    # Smoothed, the flow follows a screen that stands off the wall but cannot bend one word into another.
    flow = 2 * _cut(np.asarray(cv2.blur(changes.flow, SCREEN), np.float32), box, size)
    ours, theirs = _strokes(one), _strokes(along(other, flow))
    our_ink, their_ink, shared = (cv2.blur(each, WORD) for each in (ours * ours, theirs * theirs, ours * theirs))
    agreement = shared / np.sqrt((our_ink + FAINTEST_INK / 10) * (their_ink + FAINTEST_INK / 10))
    ink = np.maximum(our_ink, their_ink)
    weights = _cut(text, box, size) * ink / (ink + FAINTEST_INK)
    return float(((1 - agreement.clip(0, 1)) * weights).sum() / (weights.sum() + LEAST_INK))


def _strokes(grey: Grey) -> Floats:
    """Return the detail of about a letter's size, without the lighting."""
    shades = grey.astype(np.float32)
    return np.asarray(cv2.GaussianBlur(shades, (5, 5), 1) - cv2.blur(shades, LETTER), np.float32)


def _to_picture(box: Box, size: Size, picture: PreparedPicture) -> Matrix:
    """Return the map from a box, redrawn at this size, to the picture's pixels."""
    shift = np.array([[1, 0, box[0]], [0, 1, box[1]], [0, 0, 1]])
    return frame_to_frame(size_of(picture.small), picture.size, 0) @ shift @ frame_to_frame(size, box[2:], 0)


def _cut(values: Floats, box: Box, size: Size) -> Floats:
    left, top, width, height = box
    return np.asarray(cv2.resize(values[top : top + height, left : left + width], size), np.float32)


def _halved[T: (np.uint8, np.float32)](values: NDArray[T]) -> NDArray[T]:
    width, height = (side // 2 for side in size_of(values))
    whole = values[: 2 * height, : 2 * width]
    return np.asarray(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA), values.dtype)
