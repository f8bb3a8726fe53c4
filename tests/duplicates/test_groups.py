"""Groups and keepers."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageEnhance, ImageFilter

from photod.catalog.groups import Member
from photod.catalog.pictures import Picture
from photod.config import Config
from photod.duplicates.appearance import appearance_of
from photod.duplicates.groups import form_groups
from photod.duplicates.keeper import Preferences
from photod.media.metadata import Metadata
from tests.photos import photo, save

PREFERENCES = Preferences(Config(), library_device=1)
PLAIN = appearance_of(np.zeros((8, 8, 3), np.uint8))


def member(number, path=None, picture_id=None, device=1, size=1000, **metadata):
    metadata = Metadata(**{"format": "JPEG", "width": 400, "height": 300, **metadata})
    picture = Picture(number if picture_id is None else picture_id, f"{number:064x}", metadata, PLAIN, 0, 0)
    return Member(number, Path(path or f"/photos/{number}.jpg"), size, (device, hash(path or number)), picture)


def grouped(members, links=(), apart=(), preferences=PREFERENCES, outcomes=()):
    sets = {each.picture.id: {each.picture.id} for each in members}
    for a, b, kind in links:
        if kind == "copy":
            sets.update(dict.fromkeys(joined := sets[a] | sets[b], joined))
    return list(form_groups(members, set(map(frozenset, sets.values())), outcomes, list(links), apart, preferences))


def formed(*args, **options):
    return sorted((group.kind, *(each.path.stem for each in group.members)) for group in grouped(*args, **options))


two = st.tuples(st.integers(0, 7), st.integers(0, 7)).filter(lambda pair: pair[0] < pair[1])


@given(st.dictionaries(two, st.sampled_from(["copy", "edit", "retake"])), st.sets(two), st.permutations(range(8)))
def test_similar_groups_do_not_chain_and_none_depends_on_arrival_order(kinds, apart, ids):
    groups = formed([member(n) for n in range(8)], [(*pair, kind) for pair, kind in kinds.items()], apart)
    arrived_otherwise = formed(
        [member(n, picture_id=ids[n]) for n in ids],
        [(ids[b], ids[a], kind) for (a, b), kind in reversed(kinds.items())],
        [(ids[a], ids[b]) for a, b in apart],
    )
    assert groups == arrived_otherwise

    copies = {int(names[0]): list(map(int, names)) for kind, *names in groups if kind == "copy"}
    for kind, *names in groups:
        keeper, *others = numbers = list(map(int, names))
        assert not any((a, b) in apart for a in numbers for b in numbers)
        for other in others if kind == "similar" else ():
            ends = copies.get(keeper, [keeper]), copies.get(other, [other])
            assert {kinds.get((min(a, b), max(a, b))) for a in ends[0] for b in ends[1]} & {"edit", "retake"}
    for kind in ("copy", "similar"):
        names = [name for group in groups if group[0] == kind for name in group[1:]]
        assert len(names) == len(set(names))


def test_a_slow_pan_is_cut_into_groups_of_neighbours():
    groups = formed([member(n) for n in range(30)], [(n, n + 1, "retake") for n in range(29)])
    assert len(groups) >= 10
    assert all(abs(int(name) - int(keeper)) == 1 for _, keeper, *others in groups for name in others)


def test_the_cameras_original_beats_a_larger_conversion():
    members = [member(0, size=9000, format="TIFF", width=800, height=600), member(1, camera_original=True)]
    (group,) = grouped(members, [(0, 1, "copy")])
    assert (group.keeper.file_id, group.reason) == (1, "the camera's original")


def test_the_librarys_file_beats_a_cards_unless_the_card_is_preferred():
    members = [member(0, "/mnt/a.jpg", device=2), member(0, "/photos/2024/may/b.jpg")]
    assert formed(members) == [("copy", "b", "a")]
    preferring = replace(PREFERENCES, config=Config(prefer=(Path("/mnt"),)))
    assert formed(members, preferences=preferring) == [("copy", "a", "b")]
    members = [member(0, "/media/me/SD/DCIM/a.jpg"), member(0, "/photos/2024/may/first/day/b.jpg", device=2)]
    assert formed(members) == [("copy", "b", "a")]


def test_the_sharp_and_well_exposed_retake_is_the_keeper(library):
    again = photo("motorcycle again")
    save(again.filter(ImageFilter.GaussianBlur(1.5)), library.folder / "1.jpg")
    save("motorcycle", library.folder / "2.jpg")
    save(ImageEnhance.Brightness(again).enhance(2.2), library.folder / "3.jpg")
    library.scan()
    assert library.groups() == [("similar", "2.jpg", "1.jpg", "3.jpg")]


def test_a_change_of_preferred_folder_moves_the_keeper(library):
    (library.folder / "b").mkdir()
    shutil.copy(save("cat", library.folder / "a/cat.jpg"), library.folder / "b")
    library.scan()
    assert library.groups() == [("copy", "a/cat.jpg", "b/cat.jpg")]
    library.configure('prefer = ["photos/b"]')
    library.scan()
    assert library.groups() == [("copy", "b/cat.jpg", "a/cat.jpg")]
