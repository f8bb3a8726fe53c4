import csv
import io
import os
from html.parser import HTMLParser

import pytest

from photod.catalog import overview as counts
from photod.catalog.database import open_catalog
from tests.actions.helpers import copy
from tests.commands import Household
from tests.photos import photo, save

ODD = os.fsdecode(b"=1+1 [red]<script>\x1b[2J\n\xff copy.jpg")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Household(tmp_path_factory.mktemp("report").resolve())
    copy(save("cat", library.folder / "cat.jpg", taken_at="2019:12:31 23:59:59"), library.folder / ODD)
    save("coffee", library.folder / "trip" / "coffee.jpg", taken_at="2020:01:01 00:00:00")
    save(photo("coffee").resize((540, 360)), library.folder / "small.jpg")
    for name in ("motorcycle", "motorcycle again"):
        save(name, library.folder / f"{name}.jpg")
    library.scan()
    return library


def keepers(library, *words):
    return [
        library.name(row["path"]).split()[0].removesuffix(".jpg")
        for row in library.json("report", *words)
        if row["keeper"]
    ]


def test_copies_come_first_by_the_space_to_be_won(library):
    assert keepers(library) == ["trip/coffee", "cat", "motorcycle"]
    text = library.run("report").stdout
    assert text.index("Copies: 2 groups") < text.index("(the best picture)") < text.index("Similar shots: 1 group")
    first = library.run("report", "--limit", "1").stdout
    assert "2 more groups not shown" in first
    assert "cat.jpg" not in first


def test_filters(library):
    assert keepers(library, "--kind", "similar") == ["motorcycle"]
    assert keepers(library, "--under", library.folder / "trip") == ["trip/coffee"]
    assert keepers(library, "--to", "2019") == ["cat"]
    assert keepers(library, "--from", "January 2020") == ["trip/coffee"]
    assert "No duplicates" in library.run("report", "--from", "2030").stdout
    assert "cannot read" in library.run("report", "--from", "soon", code=2).stderr


def test_names_stay_text(library):
    shown = r"=1+1 [red]<script>\x1b[2J\n\xff copy.jpg"
    assert shown in library.run("report").stdout
    rows = list(csv.DictReader(io.StringIO(library.run("report", "--csv").stdout)))
    assert [row["relation"] for row in rows if row["path"].endswith(shown)] == ["exact"]
    assert str(library.folder / ODD) in [row["path"] for row in library.json("report")]


def test_the_page_holds_its_own_pictures_and_replaces_only_a_report(library, tmp_path):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    for _ in range(2):
        library.run("report", "--html", tmp_path / "page.html")
    parser.feed((tmp_path / "page.html").read_text())
    assert [attributes["src"][:15] for _, attributes in tags if "src" in attributes] == ["data:image/jpeg"] * 6
    assert "script" not in [tag for tag, _ in tags]
    assert "not a photod report" in library.run("report", "--html", library.folder / "cat.jpg", code=1).stderr


def test_it_says_when_analysis_is_under_way(library):
    with open_catalog(library.catalog) as catalog:
        counts.note_backlog(catalog, counts.Backlog(1200))
        text, as_json = library.run("report"), library.run("report", "--json")
        counts.note_backlog(catalog, counts.Backlog())
    assert "1,200 photos still to analyse" in text.stdout
    assert ("under way" in as_json.stderr, as_json.stdout[0]) == (True, "[")
