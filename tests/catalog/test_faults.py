"""Each fault of the machine or the settings gets one clear message, and loses nothing."""

import os
import resource
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from photod.catalog.backups import back_up
from photod.catalog.database import open_catalog
from photod.catalog.paths import restored_text, span, stored
from photod.errors import PhotodError
from photod.features.weights import network_file
from tests.photos import save


def message(library, *words, **options):
    process = library.start(*words, stderr=subprocess.PIPE, **options)
    text = process.communicate(timeout=120)[1]
    assert process.returncode == 1, text
    assert "Traceback" not in text
    return text


def test_no_catalog_yet(library):
    assert "photod scan" in library.run("status", code=1).stderr
    assert not library.catalog.exists()


def test_a_catalog_from_a_newer_version_is_left_alone(library):
    library.scan()
    library.change("pragma user_version = 999")
    before = library.catalog.read_bytes()
    assert "newer photod" in library.run("scan", library.folder, code=1).stderr
    assert library.catalog.read_bytes() == before


def test_another_programs_database_is_left_alone(library):
    library.catalog.parent.mkdir()
    library.change("create table albums (name)")
    assert "another program's" in library.run("scan", library.folder, code=1).stderr
    assert library.query("select name from sqlite_master") == [("albums",)]


@pytest.mark.parametrize("start", [0, 200])
def test_a_damaged_catalog_points_to_the_backups(library, start):
    library.scan()
    with library.catalog.open("r+b") as file:
        file.seek(start)
        file.write(b"\xa5" * 100_000)
    assert "catalog.db.backups" in library.run("status", code=1).stderr


def test_a_catalog_that_cannot_be_written(library):
    library.scan()
    with pytest.raises(PhotodError, match="read-only"), open_catalog(library.catalog) as catalog:
        catalog.run("pragma query_only = on")  # permissions would not stop root
        catalog.remember("key", 1)


def test_a_full_disk_stops_the_scan_and_the_next_one_finishes_it(library):
    library.scan()
    for name in ("cat", "rocket", "coffee"):
        save(name, library.folder / f"{name}.jpg")
    full = message(
        library, "scan", library.folder, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99_000,) * 2)
    )
    assert "full" in full
    library.scan()
    assert (len(library.photos()), library.problems()) == (3, {})
    assert library.query("pragma integrity_check") == [("ok",)]


def test_a_half_downloaded_model(library):
    save("cat", library.folder / "cat.jpg")
    (library.home / "model.safetensors").write_bytes(b"half")
    library.configure('model_folder = "."')
    assert "incomplete" in message(library, "scan", library.folder, env={"XDG_CACHE_HOME": str(library.home / "cache")})
    assert library.problems() == {}


def test_a_damaged_converted_model(library):
    save("cat", library.folder / "cat.jpg")
    graph = library.home / "cache/photod" / network_file(None).name
    graph.parent.mkdir(parents=True)
    graph.write_bytes(network_file(None).read_bytes()[:100_000])
    assert "delete it" in message(library, "scan", library.folder, env={"XDG_CACHE_HOME": str(library.home / "cache")})
    assert library.problems() == {}


def test_without_a_network_the_error_names_the_ways_out(library):
    save("cat", library.folder / "cat.jpg")
    env = {"XDG_CACHE_HOME": str(library.home / "cache"), "HF_HOME": str(library.home / "hub"), "HF_HUB_OFFLINE": "1"}
    text = message(library, "scan", library.folder, env=env)
    assert "model_folder" in text
    assert "--features classic" in text
    assert library.start("scan", library.folder, "--features", "classic", env=env).wait(120) == 0
    assert len(library.photos()) == 1
    assert "holds classic features" in library.run("scan", library.folder, "--features", "network", code=1).stderr


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('exlude = ["x"]', "did you mean 'exclude'"),
        ("workers = 0", "'workers' must be a whole number"),
        ('retrain_at = "25:00"', "'retrain_at' must be a time"),
        ("search_by_words = false\nfolders = [/photos]", "line 2"),
        ("[photod]\nworkers = 1", "no setting 'photod'"),
    ],
)
def test_a_typo_in_the_config(library, text, complaint):
    library.configure(text)
    assert complaint in library.run("status", code=1).stderr


def test_a_config_as_notepad_saves_it(library):
    library.config_file.write_bytes(b'\xef\xbb\xbffolders = "photos/"\r\nfeatures = "Classic"\r\n')
    assert (library.config.folders, library.config.features) == ((library.folder,), "classic")


def test_backups_rotate_and_open_as_catalogs(library):
    save("cat", library.folder / "cat.jpg")
    library.scan()
    with open_catalog(library.catalog) as catalog:
        for _ in range(3):
            back_up(catalog, 2)
            time.sleep(1 - time.time() % 1)  # they are named by the second
    backups = sorted(library.catalog.parent.glob("*.backups/*"))
    assert len(backups) == 2
    library.catalog = backups[-1]
    assert library.json("status")[0]["photos"] == 1
    assert library.query("pragma journal_mode") == [("wal",)]


@given(st.lists(st.binary() | st.sampled_from([b"\xee\xbf\xa9", b"\xe9", b"/", b"0"])).map(b"".join))
def test_any_path_comes_back_from_the_catalog_as_it_was(name):
    path = os.fsdecode(b"/photos/" + name.replace(b"\0", b""))
    with closing(sqlite3.connect(":memory:")) as db:
        text, inside = db.execute("select ?1, ?1 >= ?2 and ?1 < ?3", [stored(path), *span("/photos")]).fetchone()
    assert restored_text(text) == path
    assert inside
