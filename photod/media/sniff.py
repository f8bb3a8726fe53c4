"""Which format a file is, by its content."""

import re
from typing import IO

from PIL.ExifTags import Base

from photod.media import tiff
from photod.media.exif import Directory

_SIGNATURES = {
    kind: re.compile(signature, re.DOTALL)
    for kind, signature in {
        "JPEG": rb"\xff\xd8\xff",
        "PNG": rb"\x89PNG",
        "WEBP": rb"RIFF....WEBP",
        "RAW": rb"II\*\0....CR|IIR[OS]|MMOR|IIU\0|FUJIFILM|\0MRM|FOVb|II....HEAPCCDR|....ftypcrx ",
        "TIFF": b"|".join(map(re.escape, tiff.MAGICS)),
        "AVIF": rb"....ftyp(?:avi[fs]|m[is]f1(?:....){1,6}avi[fs])",
        "HEIF": rb"....ftyp(?:he[iv][cxms]|mif[123]|msf1)",
        "GIF": rb"GIF8[79]a",
        "BMP": rb"BM....\0\0\0\0",
        "MP4": rb"....(?:ftyp|moov|mdat|wide|free|skip|pnot)",  # with QuickTime and 3GP
        "AVI": rb"RIFF....AVI ",
        "MKV": rb"\x1a\x45\xdf\xa3",  # with WebM
        "MPEG": rb"\0\0\x01\xba",
        "WMV": rb"\x30\x26\xb2\x75\x8e\x66\xcf\x11",
        "MTS": rb"(?:G.{187}){3}|(?:....G.{187}){3}",
    }.items()
}
HEAD_BYTES = 576  # what `sniff` needs: three packets of a transport stream
_SENSOR_DATA = (32803, 34892)  # values of PhotometricInterpretation
_LARGEST_THUMBNAIL = 320


def sniff(head: bytes) -> str | None:
    return next((kind for kind, signature in _SIGNATURES.items() if signature.match(head)), None)


def holds_sensor_data(file: IO[bytes]) -> bool:
    """Whether a TIFF says that it is a RAW file."""
    first = Directory(file)
    kinds = [part.integer(Base.PhotometricInterpretation) for part in (first, *tiff.children(first))]
    return Base.DNGVersion in first or any(kind in _SENSOR_DATA for kind in kinds)


def may_hold_sensor_data(file: IO[bytes]) -> bool:
    """Whether a TIFF is from a camera and starts with no more than a thumbnail, as the other RAW formats do."""
    first = Directory(file)
    width = first.integer(Base.ImageWidth) or 0
    return Base.Make in first and (tiff.is_thumbnail(first) or width <= _LARGEST_THUMBNAIL)
