"""A video file to its description and one upright frame."""

import struct
from dataclasses import replace
from itertools import islice
from typing import IO

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import ColorTrc, Interpolation

from photod.errors import UnreadablePhoto
from photod.media.colour import from_hdr, hlg_light, pq_light
from photod.media.describe import Found
from photod.media.limits import CUT_SHORT, MAX_PIXELS, check_pixels
from photod.media.pixels import Pixels, displayed_size, turn
from photod.media.video.containers import is_cut_short
from photod.media.video.tags import find_tags

# FFmpeg is told the format and never guesses it, so no file is taken for a playlist or a list of other files.
_DEMUXERS = {"MP4": "mov", "AVI": "avi", "MKV": "matroska", "MTS": "mpegts", "MPEG": "mpeg", "WMV": "asf"}
_ONLY_THIS_FILE = {"protocol_whitelist": "none"}
_DECODER_OPTIONS = {"threads": "1", "max_pixels": str(MAX_PIXELS)}

# FFmpeg's quicker conversion to RGB loses two levels of green.
EXACT_AREA = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT

_MOMENTS = (1 / 3, 2 / 3)  # shares of the length: past the fumbling at the start, and a second try
_BLANK = 4  # the deviation, in grey levels, below which a frame shows nothing: a fade or a covered lens
_MOST_PACKETS = 600  # decoded on the way to a moment; encoders put a key frame every 30 to 250
_LEAD_SECONDS = 2  # how early to start in a stream without an index, where a seek lands between key frames
_NEAR_SECONDS = 0.5  # until this near the moment, frames that no other depends on are not decoded
_HDR_CURVES = {int(ColorTrc.ARIB_STD_B67): hlg_light, int(ColorTrc.SMPTE2084): pq_light}
# EXIF's orientation for the signs of a display matrix's four rotation entries.
_ORIENTATIONS = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}


def read(file: IO[bytes], kind: str, side: int | None) -> tuple[Found, Pixels]:
    """The frame's long side is `side`, or its own if that is smaller or `side` is None."""
    with _open(file, kind) as container:
        stream = _picture_stream(container)
        duration = _duration(container, stream)
        candidates = []
        for share in _MOMENTS:
            frame = _frame_at(container, stream, share * duration, _LEAD_SECONDS * (kind in ("MTS", "MPEG")))
            size, pixels = _as_displayed(frame, stream, side)
            candidates.append((float(pixels[::4, ::4, 1].std()), pixels))
            if candidates[-1][0] >= _BLANK:
                break
        if _lacks_last_frame(file, stream):
            raise UnreadablePhoto(CUT_SHORT)
        bit_depth = frame.format.components[0].bits
        found = Found(kind, size, bit_depth=bit_depth, duration=round(duration, 3))
        found = find_tags(found, file, container.metadata, stream.cctx.name)
    return replace(found, orientation=_orientation(frame)), max(candidates, key=lambda each: each[0])[1]


def read_header(file: IO[bytes], kind: str) -> Found:
    """The size is as stored, since only a decoded frame tells how it is displayed."""
    with _open(file, kind) as container:
        stream = _picture_stream(container)
        found = Found(kind, (stream.cctx.width, stream.cctx.height), duration=round(_duration(container, stream), 3))
        return find_tags(found, file, container.metadata, stream.cctx.name)


def _open(file: IO[bytes], kind: str) -> InputContainer:
    if is_cut_short(file, kind):
        raise UnreadablePhoto(CUT_SHORT)
    file.seek(0)
    return av.open(file, "r", _DEMUXERS[kind], _DECODER_OPTIONS, _ONLY_THIS_FILE)


def _picture_stream(container: InputContainer) -> av.VideoStream:
    """The largest that is not a cover picture."""
    streams = [
        each for each in container.streams.video if each.cctx and Disposition.attached_pic not in each.disposition
    ]
    if not streams:
        raise UnreadablePhoto("a recording with no picture, or with one of a kind that cannot be decoded")
    stream = max(streams, key=lambda each: each.cctx.width * each.cctx.height)
    check_pixels(stream.cctx.width, stream.cctx.height)
    stream.cctx.thread_count = 1
    return stream


def _duration(container: InputContainer, stream: av.VideoStream) -> float:
    """In seconds. A live recording declares none, and is measured."""
    if container.duration and container.duration > 0:
        return container.duration / av.time_base
    ends = (packet.pts + (packet.duration or 0) for packet in container.demux(stream) if packet.pts is not None)
    return max(0, max(ends, default=0) - (stream.start_time or 0)) * float(stream.time_base)


def _frame_at(container: InputContainer, stream: av.VideoStream, seconds: float, lead: float) -> av.VideoFrame:
    """The frame shown at that moment. The nearest key frame would be cheaper, but another in each encoding."""
    start, tick = stream.start_time or 0, float(stream.time_base)
    wanted = start + round(seconds / tick)
    for offset in (max(start, wanted - round(lead / tick)), min(0, start)):
        container.seek(offset, stream=stream)
        shown = None
        for packet in islice(container.demux(stream), _MOST_PACKETS):
            far = packet.pts is not None and (wanted - packet.pts) * tick > _NEAR_SECONDS
            stream.cctx.skip_frame = "NONREF" if far else "DEFAULT"
            try:
                frames = packet.decode()
            except av.InvalidDataError:
                continue  # those before the first key frame
            for frame in frames:
                if frame.pts is not None and frame.pts > wanted:
                    return shown or frame
                shown = frame
        if shown:
            return shown
    raise UnreadablePhoto("the video is damaged: none of its frames can be decoded")


def _as_displayed(frame: av.VideoFrame, stream: av.VideoStream, side: int | None) -> tuple[tuple[int, int], Pixels]:
    """The full size and the reduced sRGB pixels, once cropped, stretched and turned as the container asks."""
    top, bottom, left, right = struct.unpack("<4I", stream.cctx.coded_side_data.get("frame_cropping", bytes(16)))
    if left + right >= frame.width or top + bottom >= frame.height:
        top = bottom = left = right = 0
    stretch = float(stream.sample_aspect_ratio or 1)
    size = max(1, round((frame.width - left - right) * stretch)), frame.height - top - bottom
    check_pixels(*size)
    down = min(1, side / max(size)) if side else 1
    across = down * stretch
    width, height = max(1, round(frame.width * across)), max(1, round(frame.height * down))
    small = frame.reformat(width, height, "rgb24", interpolation=EXACT_AREA, threads=1)
    pixels = np.asarray(small.to_ndarray(), np.uint8)
    if frame.color_trc in _HDR_CURVES:
        pixels = from_hdr(pixels, _HDR_CURVES[frame.color_trc])
    kept = pixels[int(top * down) :, int(left * across) :][
        : max(1, round(size[1] * down)), : max(1, round(size[0] * down))
    ]
    orientation = _orientation(frame)
    return displayed_size(size, orientation), turn(np.ascontiguousarray(kept), orientation)


def _orientation(frame: av.VideoFrame) -> int | None:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return None
    a, b, _, c, d = np.sign(np.frombuffer(bytes(matrix), np.int32)[:5]).tolist()
    return _ORIENTATIONS.get((a, b, c, d))


def _lacks_last_frame(file: IO[bytes], stream: av.VideoStream) -> bool:
    """Whether the index points past the end, or at the zeros of a download that was given its room in advance."""
    last = stream.index_entries[-1] if len(stream.index_entries) else None
    if last is None or not last.size:
        return False
    file.seek(last.pos + last.size - 1)
    if not file.read(1):
        return True
    file.seek(last.pos)
    return not any(file.read(min(last.size, 64)))
