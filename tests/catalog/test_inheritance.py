"""Decisions pass to copies and to a file's next version, but never between files that the user called different."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.catalog.copy_sets import copy_sets
from photod.catalog.database import open_catalog
from tests.photos import photo, save


@pytest.fixture
def copies(library):
    library.configure("workers = 1")
    save("cat", library.folder / "a.jpg")
    save(photo("cat").reduce(2), library.folder / "b.jpg")
    library.scan()
    assert library.pairs() == {("a.jpg", "b.jpg"): "copy"}
    return library


def decisions(library, name):
    notes = library.query("select text from photo_annotations where path like ?", f"%/{name}")
    return library.tags(name) & {"mine", "yours"}, notes, library.photos("date")[name], library.photos("rotation")[name]


def test_files_called_different_exchange_nothing_when_one_is_rotated(copies):
    copies.change("insert into verdicts select a, b, 'different' from pairs")
    a, b = copies.folder / "a.jpg", copies.folder / "b.jpg"
    copies.run("tag", a, "--add", "mine")
    copies.run("annotate", a, "-m", "ours", "--date", "1999")
    copies.run("tag", b, "--add", "yours")
    copies.run("rotate", a, 90, "--apply", "--yes")
    assert decisions(copies, "b.jpg") == ({"yours"}, [], None, 0)
    assert decisions(copies, "a.jpg") == ({"mine"}, [("ours",)], "1999", 0)
    copies.run("undo")
    assert decisions(copies, "b.jpg") == ({"yours"}, [], None, 0)
    assert decisions(copies, "a.jpg") == ({"mine"}, [("ours",)], "1999", 90)
    assert copies.groups() == []


def test_a_later_copy_inherits_and_undo_reaches_it(copies):
    copies.run("tag", copies.folder / "b.jpg", "--add", "mine")
    save(photo("cat").rotate(90, expand=True), copies.folder / "c.jpg")
    copies.scan()
    assert all("mine" in copies.tags(name) for name in ("a.jpg", "b.jpg", "c.jpg"))
    copies.run("undo")
    assert copies.query("select * from photo_tags where tag = 'mine'") == []


PAIRS = st.sets(st.sampled_from(list(combinations(range(6), 2))))


@given(PAIRS, PAIRS, st.lists(st.sampled_from([0, 90, 180, 270]), min_size=6, max_size=6))
def test_copy_sets_part_the_pictures_keep_their_turns_and_respect_verdicts(empty, links, different, turns):
    empty.run_many("delete from pairs", [()])
    empty.run_many("delete from verdicts", [()])
    sql = """insert into pairs (a, b, kind, score, change, turn, measures, provisional)
        values (?, ?, 'copy', 1, '', ?, '[]', 0)"""
    empty.run_many(sql, ((a, b, (turns[b] - turns[a]) % 360) for a, b in links))
    empty.run_many("insert into verdicts values (?, ?, 'different')", different)
    sets = list(copy_sets(empty, range(6)))
    assert sorted(id_ for copies in sets for id_ in copies) == list(range(6))
    for copies in sets:
        assert different.isdisjoint(combinations(sorted(copies), 2))
        assert len({(turn - turns[id_]) % 360 for id_, turn in copies.items()}) == 1
    assert different or all(any({a, b} <= copies.keys() for copies in sets) for a, b in links)


@pytest.fixture
def empty(tmp_path):
    with open_catalog(tmp_path / "catalog.db", create=True) as catalog:
        columns = "id, sha256, width, height, metadata, described_rotation, sharpness, clipped, miniature"
        sql = f"insert into pictures ({columns}, colour_layout) values (:id, :id, 1, 1, '{{}}', 0, 0, 0, '', '')"
        catalog.run_many(sql, ({"id": id_} for id_ in range(6)))
        yield catalog
