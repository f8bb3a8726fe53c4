"""Pages, screenshots, logos and blank frames, where looking alike means nothing and every mark counts."""

import cv2
import numpy as np

from photod.classify.model import Model
from photod.duplicates.align import Alignment, frame_to_frame
from photod.duplicates.changes import Mask
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.pair import PreparedPair
from photod.duplicates.prepared_picture import Grey, PreparedPicture, grey_of, laid_over, resized
from photod.errors import UnreadablePhoto
from photod.features.description import Floats, Pixels
from photod.media.read import read_photo

READING_SIDE = 1800  # pixels at which ordinary print on a page is legible
INK = 48  # grey levels from the paper
STRAY_STROKE = 0.2  # of the ink's depth: more than two scans of one page differ by, less than another digit
BLANK_RANGE = 32  # the range of shades, seen small, that uneven light gives an empty frame
DRAWN_SHARE = 0.25  # of the pixels; no sensor gives so many of exactly one shade
TEXT_SHARE = 0.08  # of the frame; a photo with a burnt-out sky or a plain border has less text
WRITTEN_SHARE = 0.008  # of the pixels; a stamp or a date inks less
EDGE_ALLOWANCE = 0.25  # of an edge's strength, which a shift by part of a pixel leaves
RIM_PARTS = 50  # the rim is this small a part of the page's long side
SMALLEST_TRACKED = 128  # pixels; optical flow needs room for its coarse levels
DRAWN_FORMATS = {"PNG", "WEBP"}


def is_blank(prepared: PreparedPicture) -> bool:
    """A lens cap, a pocket or the back of a print: nothing in it could show that another is the same scene."""
    if np.ptp(prepared.miniature, axis=(0, 1)).max() >= BLANK_RANGE:
        return False
    return bool(np.ptp(cv2.blur(prepared.pixels, (3, 3)), axis=(0, 1)).max() < INK)


def is_document(picture: ComparedPicture, prepared: PreparedPicture, model: Model) -> bool:
    if not model.is_photo(picture.signature):
        return True
    if picture.metadata.camera is not None:
        return False
    # A screen that shows a photo passes for one, but for its flat areas.
    shades = prepared.grey[::2, ::2]
    if np.bincount(shades.ravel()).max() < DRAWN_SHARE * shades.size:
        return False
    return picture.metadata.format in DRAWN_FORMATS or bool(
        model.regions(picture.signature)["text"].mean() > TEXT_SHARE
    )


def have_writing(pair: PreparedPair) -> bool:
    """More than a stamp or a date, which the backs of different prints have in common."""
    inks = (
        cv2.absdiff(prepared.grey, cv2.medianBlur(prepared.grey, 15)) > INK / 2
        for prepared in (pair.first, pair.second)
    )
    return all(ink.mean() > WRITTEN_SHARE for ink in inks)


def same_marks(pair: PreparedPair, alignment: Alignment) -> bool:
    """Whether every stroke in the overlap of two documents has its like in the other, at reading size.

    Where a file is away, the previews must do: all that follows is that a person is shown the two.
    """
    first, second = _at_reading_size(pair.a), _at_reading_size(pair.b)
    if first is None or second is None:
        first, second = pair.first.preview, pair.second.preview
    elif pair.mirrored:
        first = first[:, ::-1]
    return _stray_stroke(grey_of(first), grey_of(second), alignment) < STRAY_STROKE


def _at_reading_size(picture: ComparedPicture) -> Pixels | None:
    """None unless the file still holds the picture."""
    try:
        photo = read_photo(picture.path, READING_SIDE)
    except UnreadablePhoto:
        return None
    return photo.pixels if photo.sha256 == picture.sha256 else None


def _stray_stroke(first: Grey, second: Grey, alignment: Alignment) -> float:
    """The strongest mark that only one of two pages has, as a share of the ink's depth."""
    first, second, overlap = _superposed(first, second, alignment)
    if not overlap.any():
        return 1
    one, other = _strokes(first, overlap), _strokes(second, overlap)
    other = _flattened_onto(other, one)
    # Two scans differ along every edge, by a shift of part of a pixel or by their sharpness.
    near = np.ones((3, 3), np.uint8)
    edges = np.minimum(*(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, near) for each in (one, other)))
    stray = np.abs(one - other) - EDGE_ALLOWANCE * edges
    return float(cv2.blur(stray, (2, 2))[overlap].max())


def _superposed(first: Grey, second: Grey, alignment: Alignment) -> tuple[Grey, Grey, Mask]:
    """Both pages in the first one's frame, at the resolution of the coarser, and where both are present."""
    (width, height), (other_width, other_height) = alignment.sizes
    scale = min(first.shape[1] / width, alignment.scale * second.shape[1] / other_width)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    second = resized(
        second, round(other_width * scale / alignment.scale), round(other_height * scale / alignment.scale)
    )
    to_second = frame_to_frame(alignment.sizes[1], (second.shape[1], second.shape[0]), 0)
    matrix = to_second @ alignment.matrix @ frame_to_frame(size, alignment.sizes[0], 0)
    present = cv2.warpPerspective(np.full_like(second, 255), matrix, size, flags=cv2.WARP_INVERSE_MAP)
    # The rim is left out: a scanner's lid shows there.
    rim = np.ones((max(size) // RIM_PARTS | 1,) * 2, np.uint8)
    overlap = cv2.erode(present, rim, borderValue=0) > 0
    return resized(first, *size), laid_over(second, matrix, size, cv2.INTER_CUBIC), overlap


def _strokes(grey: Grey, overlap: Mask) -> Floats:
    """The page without its lighting, with its strongest ink at a depth of one."""
    shades = grey.astype(np.float32)
    relief = cv2.GaussianBlur(shades, (0, 0), 0.9) - cv2.blur(shades, (31, 31))
    return np.asarray(relief / max(float(np.quantile(np.abs(relief[overlap][::5]), 0.999)), INK), np.float32)


def _flattened_onto(moved: Floats, base: Floats) -> Floats:
    """Undo the bow of a page, with a flow too smooth to turn one character into another."""
    height, width = base.shape
    if min(height, width) < SMALLEST_TRACKED:
        return moved
    small = [
        resized(np.clip(128 + 120 * each, 0, 255).astype(np.uint8), width // 2, height // 2) for each in (base, moved)
    ]
    tracker = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    tracker.setFinestScale(0)
    tracker.setVariationalRefinementIterations(0)
    flow = tracker.calc(small[0], small[1], None)  # type: ignore[call-overload]
    weight = cv2.Laplacian(small[0], cv2.CV_32F) ** 2 + 0.1
    flow = cv2.blur(flow * weight[..., None], (51, 51)) / cv2.blur(weight, (51, 51))[..., None]
    places = np.dstack(np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)))
    places += 2 * cv2.resize(flow, (width, height))
    flattened = cv2.remap(moved, places[..., 0], places[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(flattened, np.float32)
