"""Small subjects, slides, bursts and the best shot."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

from photod.catalog.database import open_catalog
from photod.catalog.groups import Group, load
from photod.duplicates.appearance import appearance_of
from photod.duplicates.bursts import burst_pairs
from photod.duplicates.ranking import adjacency, stars
from photod.duplicates.similar_groups import is_only_probable
from tests.duplicates.made import LINES, grainy
from tests.duplicates.test_compare import Bench
from tests.duplicates.test_groups import member
from tests.photos import photo, save

CLOTHES = {"host": ("#23306b", "#303030"), "winner": ("#b03030", "#4a6a9a"), "next": ("#d8d0b0", "#3a5a30")}


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("pictures"))


def hand_held(scene, seed):
    left, top = np.random.default_rng(seed).integers(0, 20, 2).tolist()
    return grainy(scene.crop((left, top, left + scene.width - 20, top + scene.height - 20)), seed, 2)


def with_figures(*placed):
    """People a quarter of the picture high, each given as a name and a place."""
    scene, face = photo("pagoda"), photo("astronaut").crop((175, 60, 275, 185)).resize((16, 20))
    draw = ImageDraw.Draw(scene)
    for name, x in placed:
        top, trousers = CLOTHES[name]
        scene.paste(face, (x - 8, 230))
        draw.rounded_rectangle((x - 16, 250, x + 16, 295), 7, top)
        for leg in (x - 12, x + 2):
            draw.rectangle((leg, 295, leg + 10, 340), trousers)
    return scene


def times(*seconds):
    return [{} if each is None else {"taken_at": f"2024:05:01 09:00:{each:02}", "camera": "Q1"} for each in seconds]


@pytest.mark.parametrize("seconds", [(None, None, None), (0, 4, 25)])
def test_one_of_two_small_figures_changing_is_another_photo(bench, seconds):
    scenes = [[("host", 380), ("winner", 425)], [("host", 383), ("winner", 431)], [("host", 382), ("next", 427)]]
    first, again, other = (
        bench.shot(hand_held(with_figures(*placed), seed), **fields)
        for seed, (placed, fields) in enumerate(zip(scenes, times(*seconds), strict=True))
    )
    assert bench.compare(first, again).kind == "retake"
    verdict = bench.compare(first, other)
    assert (verdict.kind, verdict.change) == (None, "another subject")


def test_two_slides_in_one_room_are_not_retakes(bench):
    def slide(lines, seed):
        room = photo("motorcycle").resize((640, 430))
        draw = ImageDraw.Draw(room)
        draw.rectangle((170, 40, 480, 240), "#e4eaee")
        for number, line in enumerate(lines):
            draw.text((185, 60 + 40 * number), line[:30], "#202838", ImageFont.load_default(18))
        return bench.shot(hand_held(room, seed), camera="Q1")

    first = slide(LINES[:4], 1)
    assert bench.compare(first, slide(LINES[:4], 2)).kind == "retake"
    assert bench.compare(first, slide(LINES[2:], 3)).kind is None


def test_a_long_burst_is_one_group_whose_members_are_all_certain_retakes_of_the_keeper(library):
    for number, fields in enumerate(times(*range(24))):
        save(hand_held(photo("coffee"), number), library.folder / f"{number:02}.jpg", **fields)
    library.scan()
    ((kind, keeper, *others),) = library.groups()
    assert (kind, len(others)) == ("similar", 23)
    pairs = library.pairs()
    assert all(pairs[tuple(sorted((keeper, other)))] == "retake" for other in others)
    assert len(pairs) < 24 * 7
    with open_catalog(library.catalog) as catalog:
        group = load(catalog, catalog.value("select id from groups"))
        assert not any(is_only_probable(catalog, group.keeper, other) for other in group.others)
        catalog.run("update pairs set score = 0.6")
        assert all(is_only_probable(catalog, group.keeper, other) for other in group.others)


@given(st.permutations(range(40)), st.integers(1, 4), st.sampled_from([5, 12, 40]))
def test_joining_a_burst_ends_with_each_keeper_holding_all_that_is_alike_and_free(best_first, reach, alike_within):
    links = {(a, b) for a in range(40) for b in range(a + 1, min(a + reach + 1, 40))}
    tried = set()
    while True:
        parts = list(stars(best_first, adjacency(links), adjacency([])))
        groups = [Group("similar", member(first), list(map(member, rest)), "") for first, *rest in parts if rest]
        if not (wanted := set(burst_pairs(groups, [(a, b, "retake") for a, b in links], tried))):
            break
        assert wanted.isdisjoint(tried | links)
        tried |= wanted
        links |= {(a, b) for a, b in wanted if b - a <= alike_within}
    assert set(parts[0]) == {frame for frame in range(40) if abs(frame - best_first[0]) <= alike_within}
    assert len(tried) < 40 * 6


def test_a_sharp_person_before_a_blurred_backdrop_beats_the_reverse(library):
    def portrait(backdrop_blur, person_blur):
        scene = photo("pagoda").filter(ImageFilter.GaussianBlur(backdrop_blur))
        person = photo("astronaut").crop((60, 10, 380, 440)).resize((240, 320))
        scene.paste(person.filter(ImageFilter.GaussianBlur(person_blur)), (200, 107))
        return scene

    for name, blurs, fields in zip("ab", [(0, 1.3), (1.3, 0)], times(0, 2), strict=True):
        save(portrait(*blurs), library.folder / f"{name}.jpg", **fields)
    library.scan()
    assert library.groups() == [("similar", "b.jpg", "a.jpg")]


def test_a_picture_is_kept_before_its_edits(library):
    crop = ImageEnhance.Brightness(photo("coffee").crop((30, 20, 570, 380))).enhance(1.15)
    pictures = {"coffee": photo("coffee"), "crop": crop.filter(ImageFilter.UnsharpMask(2, 80, 0))}
    for name, picture in (
        pictures | {"cat": photo("cat"), "framed": ImageOps.expand(photo("cat"), 40, "grey")}
    ).items():
        save(picture, library.folder / f"{name}.jpg")
    library.scan()
    assert library.groups() == [("similar", "cat.jpg", "framed.jpg"), ("similar", "coffee.jpg", "crop.jpg")]


@pytest.mark.parametrize("name", ["pagoda", "cat", "coffee", "motorcycle"])
@pytest.mark.parametrize("scale", [0.3, 0.5, 0.7])
def test_a_shrunken_copy_is_no_sharper(name, scale):
    whole = photo(name)
    shrunken = whole.resize((round(whole.width * scale), round(whole.height * scale)), Image.Resampling.LANCZOS)
    sharpness = [appearance_of(np.asarray(each), side=max(each.size)).sharpness for each in (whole, shrunken)]
    assert sharpness[1] < sharpness[0]
