"""The situations that break photo tools, each through `photod scan`."""

import numpy as np
import piexif
import pytest
from PIL import Image, ImageDraw, ImageEnhance, ImageFont, ImageOps

from tests.duplicates.made import form, grainy, scanned, written_on
from tests.photos import photo, save

MORNING = "2024:05:01 09:00:00"


def kinds(library):
    library.scan()
    return {" ".join(sorted(pair)): kind for pair, kind in library.pairs().items()}


def test_a_file_whose_metadata_another_program_changed_is_a_copy(library):
    original = save("cat", library.folder / "a.jpg", taken_at=MORNING, camera="Q1")
    corrected = piexif.dump({"0th": {0x110: b"Q1"}, "Exif": {0x9003: b"2024:05:01 09:00:40"}})
    piexif.insert(corrected, str(original), str(library.folder / "b.jpg"))
    assert kinds(library) == {"a.jpg b.jpg": "copy"}


def test_a_messengers_shrunken_upright_bare_file_is_a_copy_and_the_original_is_kept(library):
    upright = photo("coffee")
    save(upright.rotate(90, expand=True), library.folder / "z.jpg", taken_at=MORNING, camera="Q1", orientation=6)
    save(upright.resize((420, 280), Image.Resampling.LANCZOS), library.folder / "a.jpg", quality=65)
    assert kinds(library) == {"a.jpg z.jpg": "copy"}
    assert library.groups() == [("copy", "z.jpg", "a.jpg")]


def test_a_copy_is_found_though_it_is_turned_converted_and_dated_years_later(library):
    save("rocket", library.folder / "a.jpg", taken_at="2015:02:11 18:03:00", camera="Q1", gps=(28.5, -80.5))
    turned = Image.open(library.folder / "a.jpg").rotate(90, expand=True)
    save(turned, library.folder / "b.webp", quality=80, taken_at=MORNING, camera="Q1", gps=(48.1, 11.5))
    assert kinds(library) == {"a.jpg b.webp": "copy"}


def test_every_kind_of_edit_is_found_and_none_is_a_copy(library):
    spotted = photo("pagoda")
    ImageDraw.Draw(spotted).ellipse((500, 40, 509, 49), (200, 205, 215))
    edits = {
        "cat": ImageOps.mirror(photo("cat")),
        "coffee": photo("coffee").crop((0, 0, 594, 400)),
        "astronaut": ImageOps.expand(photo("astronaut"), 40, "white"),
        "flower": written_on(photo("flower"), "For Anna"),
        "rocket": ImageEnhance.Brightness(photo("rocket")).enhance(1.06),
        "motorcycle": photo("motorcycle").convert("L").rotate(90, expand=True),
        "pagoda": spotted,
    }
    for name, edited in edits.items():
        save(name, library.folder / f"{name}.jpg")
        save(edited, library.folder / f"{name}_edit.jpg", quality=88)
    assert kinds(library) == {f"{name}.jpg {name}_edit.jpg": "edit" for name in edits}


def test_two_scans_of_a_print_are_a_retake_and_the_backs_of_two_prints_are_nothing(library):
    for number in (1, 2):
        save(scanned(photo("astronaut"), number), library.folder / f"front{number}.jpg")
    for number, note in enumerate(["", "", "May 1971", "May 1974"]):
        back = Image.new("RGB", (900, 600), "#efe8d8")
        ImageDraw.Draw(back).text((300, 280), note, "#303070", ImageFont.load_default(36))
        save(scanned(back, number, "#efe8d8"), library.folder / f"back{number}.jpg")
    assert kinds(library) == {"front1.jpg front2.jpg": "retake"}


@pytest.mark.parametrize("times", [(None, None), (MORNING, MORNING), (MORNING, "2024:05:01 09:00:01")])
def test_tripod_frames_that_differ_only_in_sensor_noise_are_retakes(library, times):
    for number, time in enumerate(times):
        fields = {"taken_at": time, "camera": "Q1"} if time else {}
        save(grainy(photo("coffee"), number, 1.5), library.folder / f"{number}.jpg", **fields)
    assert kinds(library) == {"0.jpg 1.jpg": "retake"}


def test_a_step_to_the_side_is_a_retake_but_not_a_week_later(library):
    save("motorcycle", library.folder / "a.jpg", taken_at=MORNING, camera="Q1")
    save("motorcycle again", library.folder / "b.jpg", taken_at="2024:05:01 09:00:05", camera="Q1")
    assert kinds(library) == {"a.jpg b.jpg": "retake"}
    save("motorcycle again", library.folder / "b.jpg", taken_at="2024:05:08 09:00:05", camera="Q1")
    assert kinds(library) == {}


def test_an_unset_clock_neither_joins_nor_parts_photos(library):
    names = ["cat", "coffee", "rocket", "flower", "motorcycle"]
    for number, name in enumerate(names):
        save(name, library.folder / f"{number}.jpg", taken_at="2000:01:01 00:00:00", camera="Q1")
    for number in range(24):
        specks = np.random.default_rng(number).integers(0, 256, (6, 8, 3), np.uint8)
        save(
            Image.fromarray(specks).resize((160, 120)),
            library.folder / f"x{number}.jpg",
            taken_at="2000:01:01 00:00:00",
            camera="Q1",
        )
    save("motorcycle again", library.folder / "set.jpg", taken_at=MORNING, camera="Q1")
    assert {pair: kind for pair, kind in kinds(library).items() if pair.count("x") < 2} == {"4.jpg set.jpg": "retake"}


def test_forms_that_differ_in_one_digit_are_not_duplicates_but_a_forms_jpeg_is_a_copy(library):
    save(form("138.00"), library.folder / "a.png")
    save(form("188.00"), library.folder / "b.png")
    save(form("138.00"), library.folder / "c.jpg", quality=85)
    assert kinds(library) == {"a.png c.jpg": "copy"}


def test_scanned_forms_are_retakes_only_if_every_digit_agrees(library):
    for seed, (name, amount) in enumerate({"a": "138.00", "b": "188.00", "c": "138.00"}.items()):
        save(scanned(form(amount), seed), library.folder / f"{name}.jpg")
    assert kinds(library) == {"a.jpg c.jpg": "retake"}


def test_screenshots_of_one_photo_with_different_numbers_are_not_duplicates(library):
    for name, amount in {"a": "17", "b": "47"}.items():
        screen = form(amount)
        screen.paste(photo("cat").resize((850, 560)), (0, 540))
        save(screen, library.folder / f"{name}.png")
    assert kinds(library) == {}


def test_near_black_frames_are_not_duplicates(library):
    for number in range(3):
        save(grainy(Image.new("RGB", (640, 480), (5, 5, 5)), number, 2), library.folder / f"{number}.jpg")
    assert kinds(library) == {}


@pytest.mark.parametrize("colour", [(0, 0, 0), (255, 255, 255), (150, 126, 138)])
def test_logos_that_differ_only_in_alpha_are_not_duplicates(library, colour):
    for letter in "OQ":
        logo = Image.new("RGBA", (256, 256), (*colour, 0))
        ImageDraw.Draw(logo).text((128, 128), letter, (*colour, 255), ImageFont.load_default(200), anchor="mm")
        save(logo, library.folder / f"{letter}.png")
    assert kinds(library) == {}


def test_documents_that_share_only_their_first_page_are_not_copies(library):
    for name in ("coffee", "rocket"):
        photo("cat").save(library.folder / f"{name}.tif", save_all=True, append_images=[photo(name)])
    assert "copy" not in kinds(library).values()


def test_a_copy_is_found_among_many_frames_of_a_burst(library):
    for number in range(14):
        frame = photo("pagoda").crop((number * 2, number % 3, 600 + number * 2, 400 + number % 3))
        save(
            grainy(frame, number, 2),
            library.folder / f"{number:02}.jpg",
            taken_at=f"2024:05:01 09:00:{number:02}",
            camera="Q1",
        )
    library.scan()
    save(Image.open(library.folder / "06.jpg").resize((450, 300)), library.folder / "sent.jpg", quality=75)
    assert [pair for pair, kind in kinds(library).items() if kind == "copy"] == ["06.jpg sent.jpg"]
