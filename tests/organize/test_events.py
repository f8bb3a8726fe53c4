from tests.organize.found import events, found, sets
from tests.photos import photo, save

AS_FOUND = sets("portrait", "cat|Café Brasileira|flower", "tower|rocket")


def at(trip, stem):
    return trip.folder / "Portugal2024" / f"{stem}.jpg"


def rows(trip):
    return trip.query("select * from photo_events order by path")


def test_events_have_names_and_covers(trip):
    assert events(trip) == AS_FOUND
    listed = trip.json("events")
    assert [(row["name"].partition(":")[0], row["photos"]) for row in listed] == [
        ("25 December 2023, house", 1),
        ("1 May 2024, Lisbon", 3),
        ("3 May 2024, Porto", 2),
    ]
    assert "people" not in listed[0]["name"]
    for row in listed:
        assert row["cover"] in trip.run("events", "show", row["event_id"], "--paths").stdout
    assert trip.json("events", "--from", "2 May 2024") == listed[2:]
    assert "event 1" in trip.run("events", "--thumbnails").stdout


def test_a_late_photo_joins_its_event_which_keeps_its_number(trip):
    before = rows(trip)
    save("motorcycle", at(trip, "bike"), taken_at="2024:05:01 08:58:00")
    trip.scan()
    assert frozenset({"bike", "cat", "Café Brasileira", "flower"}) in events(trip)
    assert {(id_, path) for id_, _, path, _ in before} < {(id_, path) for id_, _, path, _ in rows(trip)}


def test_each_edit_is_undone_exactly(trip):
    states = [rows(trip)]
    for words, expected in (
        (("rename", at(trip, "rocket"), "Up", "north"), AS_FOUND),
        (("merge", at(trip, "cat"), "up NORTH"), sets("portrait", "cat|Café Brasileira|flower|tower|rocket")),
        (("split", at(trip, "flower")), sets("portrait", "cat|Café Brasileira", "flower|tower|rocket")),
        (
            ("move", at(trip, "tower"), "--to", "Up north"),
            sets("portrait", "cat|Café Brasileira|tower", "flower|rocket"),
        ),
        (
            ("move", trip.folder / "house", at(trip, "cat"), "--new", "Faces"),
            sets("portrait|cat", "Café Brasileira|tower", "flower|rocket"),
        ),
    ):
        trip.run("events", *words)
        assert events(trip) == expected
        states.append(rows(trip))
    assert found(trip, "north") == ["tower", "Café Brasileira"]
    for state in reversed(states[:-1]):
        trip.run("undo")
        assert rows(trip) == state


def test_edits_outlast_an_unplugged_drive_a_move_and_new_photos(trip, tmp_path):
    trip.run("events", "split", at(trip, "flower"))
    trip.run("events", "rename", at(trip, "flower"), "Garden")
    before = rows(trip)
    (trip.folder / "Portugal2024").rename(tmp_path / "unplugged")
    trip.scan()
    assert [row["photos"] for row in trip.json("events")] == [1]
    (tmp_path / "unplugged").rename(trip.folder / "Portugal2024")
    trip.scan()
    assert rows(trip) == before

    save("motorcycle", at(trip, "bike"), taken_at="2024:05:01 09:04:30")
    save(photo("flower").resize((320, 213)), trip.folder / "sent.jpg")
    save("cat", at(trip, "cat"), quality=60)  # saved again without its date
    at(trip, "flower").rename(trip.folder / "rose.jpg")
    trip.scan()
    assert events(trip) == sets("portrait", "cat|Café Brasileira", "bike|rose|sent", "tower|rocket")
    assert found(trip, "garden") == ["rose", "bike"]


def test_a_wrong_edit_gets_a_message_and_changes_nothing(trip):
    before = rows(trip)
    assert "no event '99'" in trip.run("events", "rename", "99", "x", code=1).stderr
    assert "two different events" in trip.run("events", "merge", at(trip, "cat"), at(trip, "flower"), code=1).stderr
    assert "already starts" in trip.run("events", "split", at(trip, "cat"), code=1).stderr
    assert "not in the catalog" in trip.run("events", "move", at(trip, "cat"), "no.jpg", "--new", "x", code=1).stderr
    assert "too long" in trip.run("events", "rename", "1", "x" * 20_000, code=1).stderr
    assert rows(trip) == before
    assert "nothing to undo" in trip.run("undo", code=1).stderr


def test_a_tag_of_your_own_is_found_and_names_its_event(trip):
    trip.run("tag", at(trip, "tower"), at(trip, "rocket"), "--add", "tall things")
    assert found(trip, "tall") == found(trip, 'object:"tall thing"') == ["rocket", "tower"]
    assert "tall things" in trip.json("events")[2]["name"]
    trip.run("undo")
    assert found(trip, "tall") == []
    assert "tall things" not in trip.json("events")[2]["name"]
