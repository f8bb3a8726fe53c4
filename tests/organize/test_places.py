"""Place names, parts of file names, and the names of events."""

from dataclasses import replace

import pytest

from photod.catalog import search
from photod.errors import PhotodError
from photod.organize import gazetteer
from photod.organize.indexing import organize
from photod.organize.places import locate, place_at
from photod.organize.search import terms
from tests.organize.generated import arrive, new_catalog, shot

DAY = 86_400
BELEM, SINTRA, VERSAILLES = (38.6916, -9.216), (38.7979, -9.3906), (48.8049, 2.1204)
PATHS = {
    "/p/DSC04567.jpg": BELEM,
    "/p/BirthdayParty2019.jpg": VERSAILLES,
    "/p/IMG_12345.jpg": (40.758, -73.9855),
    "/p/vacation.jpg": (33.767, -118.189),
    "/p/SummerHoliday/weddingcake.jpg": (33.661, -95.556),
}


@pytest.fixture(scope="module")
def catalog():
    with new_catalog() as catalog:
        for number, (path, position) in enumerate(PATHS.items()):
            arrive(catalog, [shot(number, number, number * DAY, position)], path)
        yield catalog


def found(catalog, text):
    leads = search.newest_first(catalog, search.Query(terms(catalog, text.split())), -1)
    return sorted(list(PATHS).index(row["path"]) for row in search.results(catalog, leads))


@pytest.mark.parametrize(
    ("position", "named"),
    [
        (BELEM, ("Lisbon", "Lisbon", "Portugal")),
        ((51.5007, -0.1246), ("London", "England", "United Kingdom")),
        (VERSAILLES, ("Versailles", "Île-de-France", "France")),
        ((-25.0, 129.5), (None, "Northern Territory", "Australia")),
        ((30, -40), None),
        ((90, 180), None),
    ],
)
def test_a_position_is_named_by_its_city_or_town(position, named):
    place = place_at(position)
    assert (place and (place.city, place.region, place.country)) == named


@pytest.mark.parametrize(
    ("text", "photos"),
    [
        *[("Lisbon", [0]), ("lisboa", [0]), ("Portugal", [0]), ("paris", [1, 4]), ("paris france", [1])],
        *[("new york", [2]), ("USA", [2, 3, 4]), ("long beach", [3]), ("beach", []), ("united", [])],
        *[("4567", [0]), ("birthday", [1]), ("party", [1]), ("IMG_123", [2]), ("wedding", [4]), ("holiday", [4])],
        *[("cat", []), ("45", []), ("[4]567*", [])],
    ],
)
def test_a_photo_is_found_by_a_whole_place_name_or_a_part_of_its_own(catalog, text, photos):
    assert found(catalog, text) == photos


def test_a_town_is_located_by_any_name_and_the_households_own_comes_first(catalog):
    def at(text):
        return tuple(map(round, locate(catalog, text)[0]))

    assert (at("München"), at("Paris"), at("Paris, Texas")) == ((48, 12), (49, 2), (34, -96))
    with pytest.raises(PhotodError, match="photod search portugal"):
        locate(catalog, "Portugal")


def test_the_views_need_no_trusted_schema(catalog):
    catalog.run("pragma trusted_schema = off")
    assert catalog.value("select words from photo_words where path = '/p/vacation.jpg'").startswith("2020 p vacation")
    assert catalog.value("select city from photo_places where path = '/p/IMG_12345.jpg'") == "New York City"
    catalog.run("pragma trusted_schema = on")


def test_the_indexes_follow_a_rename():
    with new_catalog() as catalog:
        arrive(catalog, [shot(0, 0)], "/p/weddingcake.jpg")
        catalog.run("update files set path = '/p/other.jpg'")
        organize(catalog)
        for index in ("words", "name_parts"):
            catalog.run(f"insert into {index} ({index}, rank) values ('integrity-check', 1)")
        assert found(catalog, "wedding") == []


def test_a_damaged_cache_is_made_again(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    gazetteer._cached("x", lambda: {"n": 1})
    (path,) = (tmp_path / "photod/places").iterdir()
    assert gazetteer._cached("x", lambda: {"n": 2}) == {"n": 1}
    path.write_bytes(path.read_bytes()[:50])
    assert gazetteer._cached("x", lambda: {"n": 3}) == {"n": 3}


@pytest.mark.parametrize(
    ("folder", "positions", "tags", "name"),
    [
        ("/p/2020/2020-01", [BELEM], {"sea": 1, "people": 1}, "1 January 2020, Lisbon: sea"),
        ("/p/DCIM/100CANON", [BELEM, SINTRA], {"people": 1}, "1 January 2020, Lisbon and Sintra"),
        ("/p/2020-01-01 Rosa's 80th/JPEG", [BELEM], {}, "1 January 2020, Lisbon, Rosa's 80th"),
        ("/p/Lisbon by the sea 2020", [BELEM], {"sea": 1}, "1 January 2020, Lisbon by the sea"),
        ("/p/portugal-2020", [BELEM], {}, "1 January 2020, Lisbon"),
        ("/home/rosa/Camera Uploads", [(None, None)], {"indoor": 1}, "1 January 2020"),
        ("/media/rosa/EOS_DIGITAL/DCIM/100CANON", [(None, None)], {}, "1 January 2020"),
    ],
)
def test_an_event_is_named_by_its_place_folder_and_subject(folder, positions, tags, name):
    shots = [shot(number, 0, 10 * number, positions[number * len(positions) // 4]) for number in range(4)]
    with new_catalog() as catalog:
        arrive(catalog, [(number, replace(record, tags=tags)) for number, record in shots], folder + "/{}.jpg")
        assert catalog.column("select distinct name from photo_events") == [name]


def test_the_folder_that_a_photo_was_imported_from_finds_dates_and_names_it():
    with new_catalog() as catalog:
        arrive(catalog, [(record := shot(0, 0))], "/p/DSC04567.jpg")
        sql = "insert into imports (sha256, source_path, target_path) values (?, '/old/Wedding 1974/1.jpg', '')"
        catalog.run(sql, [record[1].sha256])
        organize(catalog)
        assert found(catalog, "wedding") == [0]
        assert catalog.value("select name from photo_events") == "1974, Wedding"
