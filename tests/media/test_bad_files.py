import json
import os
import struct
import subprocess
import sys
import zlib
from dataclasses import asdict
from random import Random

import numpy as np
import pytest
from PIL import Image

from photod.errors import UnreadablePhoto
from photod.media.digest import sha256_of
from photod.media.limits import MAX_BYTES
from photod.media.read import read_image, read_photo
from photod.media.xmp import parse_xmp
from tests.media.files import SHOT, XMP, dng, encoded, iptc, multi_picture, shot, with_segment, written
from tests.photos import exif, photo

# pytest replaces the filter that the reader sets. The last test checks it in a process of its own.
pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")

SMALL = photo("cat").resize((96, 64))
SAMPLES = {kind: shot(kind, SMALL) for kind in ("JPEG", "HEIF", "AVIF", "PNG", "WEBP", "TIFF")} | {
    "progressive": encoded(SMALL, progressive=True),
    "CMYK": encoded(SMALL.convert("CMYK")),
    "LZW": encoded(SMALL, "TIFF", compression="tiff_lzw"),
    "stereo": multi_picture(encoded(SMALL), encoded(SMALL), 0x020002),
    "RAW": dng(SMALL, SMALL),
}


def refusal(path):
    with pytest.raises(UnreadablePhoto) as caught:
        read_photo(path)
    return str(caught.value)


def mutated(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 6)):
        at = random.randrange(min(len(data), random.choice([60, 600, len(data)])))
        data[at : at + random.choice([1, 1, 1, 1, 0, 9])] = [random.choice([0, 1, 127, 255, random.randrange(256)])]
    return bytes(data)


def assert_storable(metadata):
    assert b"\\u0000" not in json.dumps(asdict(metadata), ensure_ascii=False, allow_nan=False).encode()


def test_each_refusal_names_its_cause(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    assert "empty" in refusal(written(tmp_path, b""))
    assert "not an image" in refusal(written(tmp_path, b"<html>Not found</html>"))
    assert "not an image" in refusal(written(tmp_path, b"<html>Not found</html>", "a.nef"))
    assert "no such file" in refusal(tmp_path / "gone.jpg")
    assert "directory" in refusal(tmp_path)
    assert "not a regular file" in refusal(tmp_path / "pipe.jpg")
    with pytest.raises(UnreadablePhoto, match="not a regular file"):
        sha256_of(tmp_path / "pipe.jpg")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read anything")
def test_a_forbidden_file_says_so(tmp_path):
    path = written(tmp_path, SAMPLES["JPEG"])
    path.chmod(0)
    assert refusal(path) == "permission denied"


@pytest.mark.parametrize("kind", SAMPLES)
@pytest.mark.parametrize("share", [0.3, 0.6, 0.95])
def test_a_file_cut_short_is_refused_as_such(tmp_path, kind, share):
    assert "cut short" in refusal(written(tmp_path, SAMPLES[kind][: int(len(SAMPLES[kind]) * share)]))


@pytest.mark.parametrize("ending", [b"\xff\xd9", bytes(100_000)], ids=["end marker", "zeros"])
def test_half_a_jpeg_is_refused_however_it_was_finished_off(tmp_path, ending):
    data = shot("JPEG")
    path = written(tmp_path, data[: len(data) // 2] + ending)
    assert "cut short" in refusal(path)
    with pytest.raises(UnreadablePhoto, match="cut short"):
        read_image(path)


@pytest.mark.parametrize(
    "quirk",
    [
        lambda data: data + b"trailing data",
        lambda data: data[:-2],
        lambda data: data.replace(b"\3\x11\0\x3f\0", b"\3\x11\0\0\0", 1)[:-2],
        lambda data: data[:-2] + b"extraneous bytes" * 4 + data[-2:],
        lambda data: data.replace(b"\xff\xdb", b"junk\xff\xdb", 1),
        lambda data: data.replace(b"\xff\xdb", b"\xff\xff\xff\xdb", 1),
    ],
)
def test_harmless_irregularities_change_nothing(tmp_path, quirk):
    clean, odd = (read_photo(written(tmp_path, data)) for data in (shot("JPEG"), quirk(shot("JPEG"))))
    assert odd.metadata == clean.metadata
    assert np.array_equal(odd.pixels, clean.pixels)
    assert read_image(tmp_path / "photo.jpg").size == photo("cat").size


def test_a_file_that_lost_its_later_pages_or_its_clip_is_refused(tmp_path):
    pages = encoded(SMALL, "TIFF", save_all=True, append_images=[SMALL] * 3, compression="tiff_lzw")
    assert "cut short" in refusal(written(tmp_path, pages[: len(pages) * 2 // 3]))
    assert "cut short" in refusal(written(tmp_path, SAMPLES["HEIF"] + b"\0\1\0\0mpvd" + bytes(100)))


def test_files_past_the_limits_are_refused_from_their_headers(tmp_path):
    jpeg = SAMPLES["JPEG"].replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, 20_000, 20_000))
    assert "megapixels" in refusal(written(tmp_path, jpeg))
    for side in (20_000, 2**30):
        header = b"IHDR" + struct.pack(">II", side, side) + SAMPLES["PNG"][24:29]
        png = SAMPLES["PNG"][:12] + header + struct.pack(">I", zlib.crc32(header)) + SAMPLES["PNG"][33:]
        assert "megapixels" in refusal(written(tmp_path, png))
    os.truncate(tmp_path / "photo.jpg", MAX_BYTES + 1)
    assert "GiB" in refusal(tmp_path / "photo.jpg")


def test_a_200_megapixel_photo_is_read(tmp_path):
    read = read_photo(written(tmp_path, encoded(Image.new("L", (16320, 12240), 90))))
    assert (read.metadata.width, read.pixels.shape[1], read.pixels.mean()) == (16320, 448, 90)


def test_a_file_too_large_to_hold_is_streamed(tmp_path):
    path = written(tmp_path, SAMPLES["TIFF"])
    os.truncate(path, 65 * 2**20)
    read = read_photo(path)
    assert (read.sha256, read.metadata.camera) == (sha256_of(path), "iPhone 7")


@pytest.mark.parametrize("kind", SAMPLES)
def test_mutated_files_are_read_or_refused(tmp_path, kind):
    random, outcomes = Random(kind), set()
    for _ in range(100):
        try:
            read = read_photo(written(tmp_path, mutated(SAMPLES[kind], random)), side=12)
        except UnreadablePhoto as error:
            outcomes.add(str(error))
        else:
            assert read.pixels.shape[2] == 3
            assert_storable(read.metadata)
    assert outcomes


@pytest.mark.parametrize(
    ("marker", "prefix", "payload"),
    [
        (0xE1, b"Exif\0\0", exif(orientation=1, **SHOT).tobytes()[6:]),
        (0xE1, b"http://ns.adobe.com/xap/1.0/\0", XMP),
        (0xED, b"", iptc((25, b"sea"), (120, b"By the sea"), (55, b"19870601"), (60, b"090000+0100"))),
        (0xE2, b"MPF\0", SAMPLES["stereo"][10:68].replace(b"\2\0\2", b"\1\0\2")),
    ],
    ids=["EXIF", "XMP", "IPTC", "multi-picture index"],
)
def test_damaged_metadata_never_costs_the_photo(tmp_path, marker, prefix, payload):
    random, plain = Random(marker), encoded(SMALL)
    for _ in range(500):
        read = read_photo(written(tmp_path, with_segment(plain, marker, prefix + mutated(payload, random))))
        assert_storable(read.metadata)


def test_deeply_nested_xmp_is_no_trouble():
    assert parse_xmp(b"<a>" * 50_000 + b"</a>" * 50_000).keywords == ()


def test_no_decoder_prints_or_warns(tmp_path):
    random = Random(1)
    for kind, data in SAMPLES.items():
        for number in range(25):
            written(tmp_path, mutated(data, random), f"{kind}-{number}")
    script = """
import contextlib, pathlib, sys
from photod.errors import UnreadablePhoto
from photod.media.read import read_photo
for path in pathlib.Path(sys.argv[1]).iterdir():
    with contextlib.suppress(UnreadablePhoto):
        read_photo(path)
print("still heard", file=sys.stderr)
"""
    result = subprocess.run([sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("", "still heard\n")
