"""Time zones, and clocks that were wrong."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from photod.catalog import search
from photod.errors import PhotodError
from photod.organize.user_dates import parse_shift
from tests.organize.found import events, sets
from tests.organize.generated import arrive, new_catalog, shot
from tests.photos import photo, save

HOUR = 3600
# Two minutes apart in California: a phone, a camera still on Berlin time, and one on local time that writes no zone.
CLOCKS = [(14, "-07:00"), (23, "+02:00"), (14, "")]


def numbers(catalog):
    found = search.newest_first(catalog, search.Query(), -1)
    return [int(row["path"].removeprefix("/nowhere/scan")[:-4]) for row in search.results(catalog, found)]


@settings(max_examples=10)
@given(st.permutations(range(9)))
def test_cameras_in_different_zones_sort_and_cluster_by_true_time_in_any_order_of_arrival(order):
    with new_catalog() as catalog:
        for number in order:
            hour, zone = CLOCKS[number % 3]
            arrive(catalog, [shot(number, 0, hour * HOUR + 120 * number, camera=f"camera {number % 3}", zone=zone)])
        assert numbers(catalog) == list(range(9))[::-1]
        assert catalog.value("select count(distinct event_id) from photo_events") == 1


def test_a_position_gives_the_zone():
    with new_catalog() as catalog:
        arrive(catalog, [shot(0, 0, 20 * HOUR, (35.68, 139.69)), shot(1, 1, 9 * HOUR, (34.05, -118.24))])
        assert numbers(catalog) == [1, 0]


@pytest.mark.parametrize(
    ("text", "shift"),
    [
        ("+9h40m", (0, 34_800)),
        ("-1y 2mo", (-14, 0)),
        ("3 days", (0, 259_200)),
        ("-2:30", (0, -9000)),
        ("+45s", (0, 45)),
    ],
)
def test_a_shift_is_read_as_people_write_it(text, shift):
    assert parse_shift(text) == shift


@pytest.mark.parametrize("text", ["", "+", "9", "1.5h", "h", "1h-5m"])
def test_a_doubtful_shift_is_refused(text):
    with pytest.raises(PhotodError, match="as a shift"):
        parse_shift(text)


def test_a_shift_moves_one_cameras_photos_their_copies_events_and_exports(library, tmp_path):
    folder = library.folder
    save("cat", folder / "cat.jpg", taken_at="2024:05:01 23:20:00", camera="Canon EOS R6")
    save("coffee", folder / "coffee.jpg", taken_at="2024:05:02 09:01:00", camera="Pixel 8")
    library.scan()
    before = library.photos("date")
    assert "Shifted 1 photo" in library.run("annotate", "--camera", "canon", "--shift", "+9h40m").stdout
    assert library.photos("date") == before | {"cat.jpg": "2024-05-02T09:00:00"}
    assert events(library) == sets("cat|coffee")

    save(photo("cat").resize((300, 200)), folder / "small.jpg")
    library.run("export", folder / "out", folder / "cat.jpg")
    library.scan()
    assert library.photos("taken_at")["out/cat.jpg"] == "2024-05-02T09:00:00"
    assert {library.photos("date")[name] for name in ("small.jpg", "out/cat.jpg")} == {"2024-05-02T09:00:00"}

    library.run("annotate", "--from", "2 May 2024", "--shift", "-1h")
    assert set(library.photos("date").values()) == {"2024-05-02T08:00:00", "2024-05-02T08:01:00"}
    assert "out of the years" in library.run("annotate", folder, "--shift", "+999999999d", code=1).stderr
    assert "no photo matches" in library.run("annotate", "--camera", "nikon", "--shift", "1h", code=1).stderr
    library.run("annotate", "--shift", "1h", code=2)
    library.run("undo")
    library.run("undo")
    assert library.photos("date")["cat.jpg"] == before["cat.jpg"]
