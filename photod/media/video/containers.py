"""Whether a video's container is whole. FFmpeg plays whatever part is there, and does not say."""

import os
import re
from collections.abc import Callable
from typing import IO

from photod.media.boxes import top_level_boxes

_TRANSPORT_PACKET = 188
_PACK = b"\0\0\1\xba"
_LONGEST_PACK = 2**17  # room for two packets, whose lengths have 16 bits
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_HEAD_BYTES = 2**16


def is_cut_short(file: IO[bytes], kind: str) -> bool:
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return _CHECKS[kind](file, size)


def _mp4(file: IO[bytes], size: int) -> bool:
    return b"moov" not in top_level_boxes(file)  # cameras write it last


def _avi(file: IO[bytes], size: int) -> bool:
    """Past a gigabyte, an AVI goes on in further RIFF chunks."""
    end = 0
    while end < size and (head := file.read(8)).startswith(b"RIFF"):
        end += 8 + int.from_bytes(head[4:], "little")
        file.seek(end + end % 2)
    return end > size


def _matroska(file: IO[bytes], size: int) -> bool:
    """The segment's length is a number whose first byte tells its width. A live recording leaves it all ones."""
    head = file.read(_HEAD_BYTES)
    at = head.find(_MATROSKA_SEGMENT) + 4
    if at < 4 or at >= len(head):
        return True
    width = 9 - head[at].bit_length()
    unknown = 2 ** (7 * width) - 1
    length = int.from_bytes(head[at : at + width]) & unknown
    return length != unknown and at + width + length > size


def _transport_stream(file: IO[bytes], size: int) -> bool:
    """It declares no length, so only a last packet that is incomplete shows a cut. AVCHD adds four bytes to each."""
    plain = file.read(2 * _TRANSPORT_PACKET + 1)[::_TRANSPORT_PACKET] == b"GGG"
    return size % (_TRANSPORT_PACKET if plain else _TRANSPORT_PACKET + 4) != 0


def _program_stream(file: IO[bytes], size: int) -> bool:
    """It declares no length either, but each packet does."""
    file.seek(max(0, size - _LONGEST_PACK))
    tail = file.read()
    at = max(0, tail.rfind(_PACK))
    while packet := re.compile(rb"\0\0\x01[\xbb-\xff](..)", re.DOTALL).search(tail, at):
        at = packet.end() + int.from_bytes(packet[1])
    return at > len(tail)


def _asf(file: IO[bytes], size: int) -> bool:
    _, _, properties = file.read(_HEAD_BYTES).partition(_ASF_FILE_PROPERTIES)
    return int.from_bytes(properties[24:32], "little") > size


_CHECKS: dict[str, Callable[[IO[bytes], int], bool]] = {
    "MP4": _mp4,
    "AVI": _avi,
    "MKV": _matroska,
    "MTS": _transport_stream,
    "MPEG": _program_stream,
    "WMV": _asf,
}
