"""Sheets in the catalog: oriented, tagged and matched by their prints."""

import pytest
from PIL import ImageEnhance

from tests.commands import Household
from tests.photos import photo, save
from tests.sheets import DARK, Laid, sheet


@pytest.fixture(scope="module")
def shoebox(tmp_path_factory):
    home = Household(tmp_path_factory.mktemp("shoebox"))
    home.configure("workers = 1")
    three = [
        Laid("astronaut", 0.2, 0.22, angle=92),
        Laid("cat", 0.52, 0.2, angle=-3),
        Laid("coffee", 0.35, 0.7, 0.4, 5),
    ]
    save(sheet(three), home.folder / "three.jpg")
    save(sheet(three).reduce(2), home.folder / "three small.jpg")
    save(sheet([Laid("coffee", 0.3, 0.25, 0.4, -2), Laid("flower", 0.35, 0.7, 0.4, 3)], DARK), home.folder / "two.jpg")
    save(sheet([Laid("pagoda", 0.3, 0.4, 0.45, angle=93)]), home.folder / "one.jpg")
    save("pagoda", home.folder / "pagoda.jpg")
    save(ImageEnhance.Brightness(photo("cat")).enhance(1.1), home.folder / "cat.jpg")
    home.scan()
    return home


def test_sheets_are_listed_and_counted(shoebox):
    found = {shoebox.name(path): count for path, count in shoebox.query("select path, prints from sheets")}
    assert found == {"one.jpg": 1, "two.jpg": 2, "three.jpg": 3, "three small.jpg": 3}
    assert shoebox.json("status")[0]["sheets_to_split"] == 2
    assert "2 sheets with several prints" in shoebox.run("status").stdout


def test_only_a_sheet_with_one_print_is_turned(shoebox):
    rotations = shoebox.photos("rotation")
    assert (rotations["one.jpg"], rotations["two.jpg"], rotations["three.jpg"]) == (270, 0, 0)


def test_a_sheet_has_the_tags_of_its_prints_also_after_new_models(shoebox):
    for _ in range(2):
        assert "people" in shoebox.tags("three.jpg") - shoebox.tags("two.jpg")
        assert "outdoor" in shoebox.tags("one.jpg")
        shoebox.change("insert or replace into retag_jobs (tag, serial) values ('', 0)")
        shoebox.scan()


def test_a_print_that_was_scanned_twice_is_found_alone_or_on_a_sheet(shoebox):
    pairs = shoebox.pairs()
    assert pairs["one.jpg", "pagoda.jpg"] in ("edit", "retake")
    assert pairs["cat.jpg", "three.jpg"] == pairs["three.jpg", "two.jpg"] == "retake"
    assert pairs["three small.jpg", "three.jpg"] == "copy"
    assert ("cat.jpg", "two.jpg") not in pairs


def test_a_sheet_is_not_offered_for_the_trash_over_one_of_its_prints(shoebox):
    assert {(kind, *sorted(names)) for kind, *names in shoebox.groups()} == {
        ("copy", "three small.jpg", "three.jpg"),
        ("similar", "one.jpg", "pagoda.jpg"),
    }


def test_compare_goes_by_the_prints(shoebox):
    (alone,) = shoebox.json("compare", shoebox.folder / "one.jpg", shoebox.folder / "pagoda.jpg")
    assert (alone["kind"] in ("edit", "retake"), alone["turn"]) == (True, 270)
    among = shoebox.run("compare", shoebox.folder / "three.jpg", shoebox.folder / "cat.jpg").stdout
    assert "shares a print" in among
    assert "print 2 of 3 on three.jpg" in among


def test_an_older_catalog_is_backfilled(shoebox):
    before = shoebox.query("select * from sheets order by 1"), shoebox.pairs()
    shoebox.change("delete from analysers where name = 'prints'")
    shoebox.change("delete from prints")
    shoebox.scan()
    assert (shoebox.query("select * from sheets order by 1"), shoebox.pairs()) == before
