"""The previews that cameras embed in a JPEG, and the checks that let one stand in for the picture in analysis.

Decoding a photo means reading every code of its data, however small the result. A preview takes a third of the time.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress

import cv2
import numpy as np
import simplejpeg

from photod.errors import UnreadablePhoto
from photod.media.describe import Found, describe
from photod.media.segments import APP1, END, MAGIC, PREVIEW, Segments

_LEAST_QUALITY = 55  # a coarser preview moves the network's embedding more than a resize does,
_AMPLE_BYTES = 20_000  # unless it is coarse only because the scene is so rich that it filled the camera's allowance
_SQUEEZE = 0.025  # Nikon fits 3:2 into 570 by 375
_EDGE = 24  # levels of contrast, in the preview at half size
_ENOUGH_EDGES = 300  # pixels
_LEAST_ROWS = 6
_SAME_PICTURE = 9  # mean error in levels at those edges: 2 to 8 for most true previews, 11 and up for warped ones
_SECTOR = 512
_TAIL_BYTES = 4096  # in which a decoder that starts anywhere falls into step with the codes
_MOST_TAIL_UNITS = 1024
_RESTARTS = range(0xD0, 0xD8)
_MOST_TRIED = 8


def stand_ins(segments: Segments, found: Found, enough: int) -> Iterator[Segments]:
    """Previews with a long side of at least `enough` that show this picture, provided that its data is whole."""
    if segments.frame().progressive:
        return
    for preview in _indexed(segments):
        if _has_shape(preview, segments, enough, 0.005) and _is_whole(segments):
            yield preview
    for preview in _in_exif(segments):
        is_fine = (preview.quality() or 0) >= _LEAST_QUALITY or preview.data.find(
            END, preview.scan_start
        ) > _AMPLE_BYTES
        is_usable = is_fine and _has_shape(preview, segments, enough, _SQUEEZE)
        # Editors copy EXIF whole, with the preview of the picture as it was.
        if is_usable and describe(found).camera_original and _is_whole(segments) and _top_agrees(preview, segments):
            yield preview


def _indexed(segments: Segments) -> Iterator[Segments]:
    """Those in the multi-picture index, which holds byte counts.

    They only still land on the end of the picture and on both ends of the preview if nothing has encoded it again.
    """
    data, pictures = segments.data, segments.pictures()
    if pictures and data.endswith(END, 0, pictures[0].end):
        for picture in pictures[1:_MOST_TRIED]:
            if picture.kind == PREVIEW and pictures[0].end <= picture.start and data.startswith(MAGIC, picture.start):
                yield from _parsed(data[picture.start : picture.end])


def _in_exif(segments: Segments) -> Iterator[Segments]:
    """The thumbnail, which some phones make large, and a preview in the maker's notes."""
    block = segments.first(APP1, b"Exif\0")
    for start in [match.start() for match in re.finditer(MAGIC, block)][:_MOST_TRIED]:
        yield from _parsed(block[start:])


def _parsed(data: bytes) -> list[Segments]:
    with suppress(UnreadablePhoto):
        preview = Segments(data)
        preview.frame()
        return [preview]
    return []


def _has_shape(preview: Segments, segments: Segments, enough: int, tolerance: float) -> bool:
    (across, down), (width, height) = preview.frame().size, segments.frame().size
    return (
        abs(across * height / (down * width) - 1) < tolerance and enough <= max(across, down) <= max(width, height) / 2
    )


def _top_agrees(preview: Segments, segments: Segments) -> bool:
    """Whether the top of the picture, decoded down to where it has enough edges, lies exactly on the preview.

    Some phones make the preview before they straighten the lens's distortion, which an empty sky would not show.
    """
    (width, height), (across, down) = segments.frame().size, preview.frame().size
    try:
        small = simplejpeg.decode_jpeg(preview.with_standard_scan_header(), "GRAY", min_width=across // 2)[..., 0]
        edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _EDGE
        rows = max(_LEAST_ROWS, 1 + int(np.searchsorted(edges.sum(axis=1).cumsum(), _ENOUGH_EDGES)))
        if rows > len(small) // 2:
            return False
        start, share = segments.scan_start, (rows + 1) / len(small)
        ample = segments.data[start : start + int(2 * share * len(segments.data))]
        strip = segments.resized_header(width, int(share * height)) + ample + END
        top = simplejpeg.decode_jpeg(strip, "GRAY", min_width=1, strict=False)[..., 0]
    except ValueError:
        return False
    top = cv2.resize(top, None, fx=across / 2 / (width / 8), fy=down / 2 / (height / 8), interpolation=cv2.INTER_AREA)
    common = np.s_[: min(rows, len(top)), : min(small.shape[1], top.shape[1])]
    errors = cv2.absdiff(top[common], small[common])
    return bool(max(errors.mean(), errors[edges[common]].mean()) < _SAME_PICTURE)


def _is_whole(segments: Segments) -> bool:
    """Whether the picture's data runs to its end marker with nothing foreign in it, and stops where it should."""
    scan = np.frombuffer(segments.data, np.uint8, offset=segments.scan_start)
    marks = np.flatnonzero(scan[:-1] == 0xFF)
    marks = marks[scan[marks + 1] % 0xFF != 0]  # a zero after 0xFF makes it data, and another 0xFF padding
    codes = scan[marks + 1]
    restarts = int(np.argmax((codes < _RESTARTS.start) | (codes >= _RESTARTS.stop))) if len(codes) else 0
    if not len(codes) or codes[restarts] != END[1]:
        return False
    length = int(marks[restarts])
    end = segments.scan_start + length
    if not scan[: length - length % 8].view(np.uint64)[:: _SECTOR // 16].all():  # zeros, where a sector was lost
        return False
    if interval := segments.restart_interval():
        frame = segments.frame()
        columns, rows = (-(-length // unit) for length, unit in zip(frame.size, frame.unit, strict=True))
        return restarts == (columns * rows - 1) // interval
    return not restarts and _ends_with_a_unit(
        segments, segments.data[max(segments.scan_start, end - _TAIL_BYTES) : end]
    )


def _ends_with_a_unit(segments: Segments, tail: bytes) -> bool:
    """Whether the last byte completes a coding unit. That of a file which was cut and given an end marker rarely does.

    The tail is decoded as a picture of one row of units, as long as it will fill.
    """
    width, height = segments.frame().unit

    def runs_out(data: bytes, units: int) -> bool:
        try:
            simplejpeg.decode_jpeg(segments.resized_header(units * width, height) + data + END, "GRAY", min_width=1)
        except ValueError as error:
            return "extraneous" not in str(error)
        return False

    tail = tail.rstrip(b"\xff")
    units = bisect_left(range(1, _MOST_TAIL_UNITS), True, key=lambda units: runs_out(tail, units))
    return units > 0 and runs_out(tail[: -2 if tail.endswith(b"\xff\0") else -1], units)
