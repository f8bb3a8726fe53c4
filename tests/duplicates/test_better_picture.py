"""The copy check on files: whether two are copies, and which has the better picture."""

import io
from itertools import count

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageEnhance

from photod.catalog.pairs import Better
from photod.duplicates.copies import check_files
from photod.duplicates.residuals import Fault
from photod.media.native import PictureFile
from photod.media.read import read_photo
from tests.duplicates.made import grainy
from tests.photos import photo

pillow_heif.register_heif_opener()

MASTER = photo("cat")
FILTERS = st.sampled_from([Image.Resampling[name] for name in ("LANCZOS", "BICUBIC", "BILINEAR", "BOX", "NEAREST")])


def encoded(image, kind="JPEG", quality=90, **options):
    image.save(file := io.BytesIO(), kind, quality=quality, **options)
    return file.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def scaled(image, factor, method=Image.Resampling.LANCZOS):
    return image.resize((round(image.width * factor), round(image.height * factor)), method)


def deep_png(samples):
    return cv2.imencode(".png", samples.astype(np.uint16))[1].tobytes()


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("copies"), count()

    def read(data):
        (path := folder / str(next(numbers))).write_bytes(data)
        found = read_photo(path)
        return PictureFile.read(path, found.sha256, found.metadata)

    def outcome(a, b):
        result = check_files(read(a), read(b), 0, in_print=False, two_exposures=False)
        return result.fault or result.better

    return outcome


JPEG, PNG = encoded(MASTER, quality=92), encoded(MASTER, "PNG")
LESSER = {
    "poor enlargement": lambda: (PNG, encoded(scaled(MASTER, 1.03), quality=45)),
    "fine enlargement": lambda: (JPEG, encoded(scaled(opened(JPEG), 1.5), quality=95)),
    "lossless WebP": lambda: (encoded(MASTER, "WEBP", lossless=True, method=0), encoded(MASTER, quality=80)),
    "quality 100": lambda: (PNG, encoded(MASTER, quality=100)),
    "saved again finer": lambda: (old := encoded(MASTER, quality=75), encoded(opened(old), quality=96)),
    "HEIC": lambda: (JPEG, encoded(opened(JPEG), "HEIF", 35, enc_params={"preset": "ultrafast"})),
}


@pytest.mark.parametrize("name", LESSER)
def test_the_source_is_better_whatever_the_copys_format_and_size(check, name):
    source, copy = LESSER[name]()
    assert (check(source, copy), check(copy, source)) == (Better.A, Better.B)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.floats(0.4, 1.6), FILTERS, st.sampled_from(["JPEG", "WEBP", "PNG"]), st.integers(40, 100))
def test_nothing_made_from_a_picture_beats_it(check, factor, method, kind, quality):
    assert check(JPEG, encoded(scaled(opened(JPEG), factor, method), kind, quality)) != Better.B


def test_equal_pixels_are_a_tie(check):
    assert check(JPEG, encoded(opened(JPEG), "PNG")) == Better.EQUAL
    assert check(JPEG, JPEG + bytes(9)) == Better.EQUAL
    assert check(PNG, deep_png(np.asarray(MASTER, int)[..., ::-1] * 257)) == Better.EQUAL


def test_pictures_are_compared_at_their_own_depth(check):
    grey, other = (np.asarray(photo(name).convert("L").resize((200, 150)), int) for name in ("cat", "coffee"))
    assert check(deep_png(grey * 257 + other // 4), encoded(Image.fromarray(grey.astype("u1")), "PNG")) == Better.A
    assert isinstance(check(deep_png(grey // 2), deep_png(other // 2)), Fault)


def test_the_next_frame_on_a_tripod_is_no_copy_even_when_shrunk(check):
    first, second = (encoded(grainy(MASTER, seed, 3), quality=94) for seed in (1, 2))
    assert check(first, encoded(scaled(opened(second), 0.6))) == Fault.NOISE
    assert check(first, encoded(scaled(opened(first), 0.6))) == Better.A


def test_faint_grain_and_faint_brightening_are_edits(check):
    original = encoded(MASTER, quality=75)
    assert check(original, encoded(grainy(opened(original), 1, 1.5), quality=95)) == Fault.GRAIN
    assert check(JPEG, encoded(ImageEnhance.Brightness(opened(JPEG)).enhance(1.012), quality=92)) == Fault.TONE
    night = Image.new("RGB", (600, 400))
    night.paste(scaled(MASTER, 0.15), (200, 100))
    assert check(encoded(night), encoded(ImageEnhance.Brightness(night).enhance(1.06))) == Fault.TONE


def test_a_sweep_leaves_the_master_and_the_filed_file_with_the_plain_name(library):
    def put(name, data):
        (library.folder / name).parent.mkdir(exist_ok=True)
        (library.folder / name).write_bytes(data)

    coffee = encoded(photo("coffee"))
    put("a/master.png", PNG)
    put("a/mail.jpg", encoded(scaled(MASTER, 1.05), quality=45))
    put("z/IMG_1 2.jpg", coffee)
    library.scan()
    put("z/IMG_1.jpg", coffee)
    for number in range(12):
        put(f"b/{number}.jpg", coffee + bytes(number))
    library.scan()
    assert sorted((group[1], len(group) - 1) for group in library.groups()) == [
        ("a/master.png", 2),
        ("z/IMG_1.jpg", 14),
    ]
    library.run("trash", "--copies", "--yes")
    assert sorted(path.name for path in library.folder.glob("[abz]/*")) == ["IMG_1.jpg", "master.png"]
