"""A changed analyser is backfilled, and results of two versions never meet."""

import hashlib
from dataclasses import replace
from importlib.resources import files

import pytest

from photod import Library, PhotodError
from photod.features import weights
from photod.pipeline import analysers
from tests.photos import photo, save


def raise_version(monkeypatch, name):
    changed = [replace(each, version="next") if each.name == name else each for each in analysers.ANALYSERS]
    monkeypatch.setattr(analysers, "ANALYSERS", changed)


@pytest.fixture
def scanned(library):
    library.configure("workers = 1")
    for name in ("cat", "rocket", "coffee"):
        save(name, library.folder / f"{name}.jpg", taken_at="2024:05:01 09:00:00")
    save(photo("cat").reduce(2), library.folder / "small.jpg")
    library.scan()
    return library


def test_new_features_replace_the_old_and_decisions_and_taught_tags_survive(scanned, monkeypatch):
    scanned.run("teach", "launch", scanned.folder / "rocket.jpg")
    scanned.run("events", "rename", scanned.folder / "cat.jpg", "May")
    before = scanned.groups(), scanned.query("select * from summaries"), scanned.query("select rule from taught_tags")
    scanned.change("update summaries set summary = zeroblob(length(summary))")  # as other weights would differ
    away = (scanned.folder / "coffee.jpg").rename(scanned.home / "coffee.jpg")

    raise_version(monkeypatch, "features")
    assert "awaits a new analysis" in scanned.run("search", "--like", scanned.folder / "cat.jpg", code=1).stderr
    assert scanned.query("select * from summaries") == scanned.query("select * from fingerprints") == []
    scanned.scan()
    assert len(scanned.query("select * from summaries")) == 3  # and none is left of the photo that is away

    away.rename(scanned.folder / "coffee.jpg")
    scanned.scan()
    assert (scanned.groups(), scanned.query("select * from summaries")) == before[:2]
    assert scanned.query("select length(rule) > 0 from taught_tags") == [(1,)]
    assert [event["name"] for event in scanned.json("events")] == ["May"]
    assert scanned.query("select version from analysers where name = 'features'") == [("next",)]


def test_pairs_are_judged_again_by_a_new_version(scanned, monkeypatch):
    scanned.change("update pairs set kind = 'retake'")
    raise_version(monkeypatch, "pairs")
    scanned.scan()
    assert scanned.pairs() == {("cat.jpg", "small.jpg"): "copy"}


def test_a_process_of_another_version_stores_nothing(scanned):
    with Library.open(config=scanned.config) as library, library.pipeline() as pipeline:
        scanned.change("update analysers set version = 'next' where name = 'features'")
        pipeline.notice([str(save("flower", scanned.folder / "flower.jpg"))])
        with pytest.raises(PhotodError, match="another version"):
            pipeline.run()
    assert "flower.jpg" not in scanned.photos()


def test_a_command_leaves_the_work_of_an_import_alone(scanned):
    scanned.change("insert into pending select 'match', id from pictures")
    scanned.change("insert into pending select 'group', id from pictures")
    owed = scanned.query("select * from pending where stage in ('match', 'group')")
    scanned.run("tag", scanned.folder / "rocket.jpg", "--add", "launch")
    scanned.run("annotate", scanned.folder / "rocket.jpg", "--date", "1999")
    scanned.run("undo")
    assert scanned.query("select * from pending where stage in ('match', 'group')") == owed
    assert scanned.query("select * from pending where stage in ('index', 'event')") == []


def test_other_weights_or_another_basis_need_another_version():
    bases = sorted(files("photod.features").joinpath("bases").iterdir(), key=str)
    made_by = hashlib.sha256(b"".join([weights.DINOV2.revision.encode(), *(path.read_bytes() for path in bases)]))
    (version,) = (analyser.version for analyser in analysers.ANALYSERS if analyser.name == "features")
    assert {"1": "27de4e6d46bed0b7"}[version] == made_by.hexdigest()[:16]
