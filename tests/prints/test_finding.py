"""Where the prints on a sheet are, and what is no sheet."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps

from photod.media.metadata import Metadata
from photod.prints.find import find_prints, may_be_scan, may_be_sheet
from photod.prints.outline import Outline
from tests.photos import SOURCES, photo
from tests.sheets import ALBUM, DARK, GREY, WHITE, Laid, is_found, likeness, sheet

NAMES = ["cat", "coffee", "pagoda", "astronaut", "motorcycle", "flower"]


def prints_on(image):
    small = np.asarray(ImageOps.contain(image, (560, 560)))
    return find_prints(np.asarray(image)) if may_be_sheet(small) else []


def assert_all_found(prints, **options):
    outlines = prints_on(sheet(prints, **options))
    assert len(outlines) == len(prints)
    assert [is_found(laid, [outline]) for laid, outline in zip(prints, outlines, strict=True)] == [True] * len(prints)


@pytest.mark.parametrize("lid", [WHITE, GREY, DARK, ALBUM])
def test_skewed_prints_are_found_in_reading_order(lid):
    prints = [
        Laid("cat", 0.19, 0.2, angle=4),
        Laid("coffee", 0.53, 0.22, angle=87, border=0.01),
        Laid("pagoda", 0.35, 0.7, 0.4, angle=-17, border=0.012, deckled=True),
    ]
    assert_all_found(prints, lid=lid)


def test_a_dozen_prints():
    places = [(0.12 + 0.233 * (n % 3), 0.13 + 0.245 * (n // 3)) for n in range(12)]
    assert_all_found([Laid(NAMES[n % 6], x, y, 0.18, n % 5 - 1.7) for n, (x, y) in enumerate(places)])


@pytest.mark.parametrize("offset", [0, 0.04])
def test_prints_that_touch(offset):
    assert_all_found([Laid("cat", 0.3, 0.2, 0.42), Laid("motorcycle", 0.3 + offset, 0.48, 0.42)])


def test_prints_in_the_corner_and_over_the_edge_of_the_glass():
    assert_all_found([Laid("cat", 0.21, 0.14, 0.42), Laid("coffee", 0.5, 0.7, 0.4, angle=7)])


def test_a_print_laid_straight_in_the_corner_of_a_spotless_lid():
    assert_all_found([Laid("cat", 0.21, 0.14, 0.42)], lid=(255, 255, 255), grain=0, shadows=False)


@pytest.mark.parametrize(("lid", "sky"), [(WHITE, (255, 255, 255)), (DARK, (12, 12, 16))])
def test_a_sky_of_nearly_the_lids_colour_stays_with_its_print(lid, sky):
    picture = photo("motorcycle")
    ImageDraw.Draw(picture).polygon([(0, 0), (741, 0), (741, 240), (400, 150), (0, 260)], sky)
    assert_all_found([Laid(picture, 0.35, 0.4, 0.45, angle=3)], lid=lid, shadows=False)


def test_a_horizon_does_not_halve_a_print():
    picture = photo("coffee")
    picture.paste((120, 170, 230), (0, 0, 300, 400))
    assert_all_found([Laid(picture, 0.35, 0.4, 0.45, angle=90.3)])


def test_an_album_page_with_captions_on_a_lid():
    prints = [Laid("cat", 0.26, 0.2, angle=1), Laid("coffee", 0.26, 0.5, angle=-2)]
    bed = sheet([])
    bed.paste(sheet(prints, ALBUM).crop((0, 0, 920, 1240)))
    ImageDraw.Draw(bed).text((260, 570), "Summer at the lake", (40, 40, 90), ImageFont.load_default(44))
    assert [is_found(laid, [outline]) for laid, outline in zip(prints, prints_on(bed), strict=True)] == [True, True]


def test_a_blank_border_goes_and_one_with_writing_stays():
    bed = sheet([Laid("cat", 0.35, 0.25, 0.4, border=0.025), Laid("coffee", 0.35, 0.7, 0.4, border=0.025)], DARK)
    ImageDraw.Draw(bed).text((450, 1468), "JUNE 1965, AT HOME", "black", ImageFont.load_default(30), stroke_width=1)
    assert [each.width for each in prints_on(bed)] == pytest.approx([0.4, 0.45], abs=0.006)


def collage():
    image = Image.new("RGB", (1260, 860), "white")
    for n, name in enumerate(NAMES[:4]):
        image.paste(ImageOps.fit(photo(name), (600, 400)), (20 + 620 * (n % 2), 20 + 420 * (n // 2)))
    return image


def screenshot():
    image = Image.new("RGB", (1080, 2000), (245, 245, 245))
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, 1080, 120), (40, 70, 110))
    for n, name in enumerate(NAMES[:2]):
        image.paste(ImageOps.fit(photo(name), (720, 480)), (60, 240 + 860 * n))
        draw.text((60, 780 + 860 * n), "Look who came to see us today", "black", ImageFont.load_default(48))
    return image


def thing_on_a_backdrop():
    image, mask = Image.new("RGB", (900, 700), (240, 240, 240)), Image.new("L", (600, 400))
    ImageDraw.Draw(mask).ellipse((0, 0, 600, 400), 255)
    image.paste(photo("coffee"), (120, 170), mask)
    return image


LOOKALIKES = {
    "collage": collage,
    "screenshot": screenshot,
    "thing on a backdrop": thing_on_a_backdrop,
    "framed": lambda: ImageOps.expand(photo("coffee"), 90, "white"),
    "letterboxed": lambda: ImageOps.expand(photo("coffee"), (0, 150), "black"),
    "empty bed": lambda: sheet([]),
    "back of a print": lambda: sheet([Laid(Image.new("RGB", (30, 20), (230, 225, 210)), 0.3, 0.3, angle=2)], DARK),
}


@pytest.mark.parametrize("name", [*LOOKALIKES, *SOURCES])
def test_is_no_sheet(name):
    assert prints_on(LOOKALIKES[name]() if name in LOOKALIKES else photo(name)) == []


def test_camera_files_and_videos_are_not_looked_at():
    assert may_be_scan(Metadata("JPEG", 9, 9, camera="EPSON Perfection V600"))
    for known in ({"exposure_time": 0.01}, {"camera_oriented": True, "camera": "Pixel 7"}, {"duration": 3.0}):
        assert not may_be_scan(Metadata("JPEG", 9, 9, **known))


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.floats(-180, 180), st.floats(0.2, 0.45), st.sampled_from(NAMES))
def test_a_cut_is_the_print_at_any_angle(angle, width, name):
    laid = Laid(name, 0.35, 0.45, width, angle)
    pixels = np.asarray(sheet([laid], size=(700, 990)))
    (outline,) = find_prints(pixels)
    rotation = round((outline.skew - angle) / 90) * 90 % 360
    assert likeness(Image.fromarray(outline.cut(pixels, rotation)), laid.upright(990)) > 0.98


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 400), st.integers(1, 400), st.integers(0, 99))
def test_blocks_of_any_size_give_outlines_on_the_sheet(width, height, seed):
    blocks = np.random.default_rng(seed).choice(np.array([20, 250, 250], np.uint8), (5, 5, 1)).repeat(3, axis=2)
    pixels = np.asarray(Image.fromarray(blocks).resize((width, height), Image.Resampling.NEAREST))
    assert all(0 < each.x < 1 and 0 < each.y < 1 for each in (find_prints(pixels) if may_be_sheet(pixels) else []))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_straight_print_is_cut_without_resampling(rotation):
    pixels = np.random.default_rng(0).integers(0, 2**16, (100, 80, 3), np.uint16)
    cut = Outline(0.3, 0.45, 0.4, 0.3, 0).cut(pixels, rotation)
    assert np.array_equal(cut, np.rot90(pixels[30:60, 10:50], -rotation // 90))
