import json
import signal
from dataclasses import replace

import numpy as np
import pytest

from photod.catalog import retag_jobs
from photod.catalog.database import open_catalog
from photod.classify.model import Model
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.features.signature import Signature
from photod.pipeline.ingest import Pipeline
from photod.pipeline.models import current_setup, original_setup
from photod.pipeline.retagging import retag
from photod.pipeline.retraining import retrain
from photod.pipeline.samples import gather_samples
from photod.service.upkeep import start_upkeep
from tests.commands import eventually
from tests.learning.albums import shot, tagged
from tests.photos import photo, save


def with_night(model, odds):
    head = model.head("night")
    scenes = model.with_head("night", replace(head, priors=head.priors + np.float32([0, odds]))).scenes
    return Model(model.backend_name, model.orientation, scenes, model.cells)


@pytest.fixture
def corrected(albums):
    """Heads that fall just short of seeing night in the rocket, and a user who has corrected five of its shots."""
    rockets, model = albums.shots["rocket"], Model.shipped("network")
    sql = "select summary from summaries join files using (picture_id) where path = ?"
    signatures = [Signature.from_bytes(albums.query(sql, str(path))[0][0]) for path in rockets]
    features = np.array([np.r_[each.embedding, each.pooled] for each in signatures])
    odds = np.diff(model.head("night").judge(features).scores, axis=0)
    (albums.home / "heads.npz").write_bytes(with_night(model, -0.3 - odds.max()).to_bytes())
    albums.configure('workers = 1\nheads = "heads.npz"')
    albums.scan()
    assert not tagged(albums, "night") & set(rockets)
    albums.run("tag", *rockets[:5], "--add", "night")
    return albums


def model_tags(library):
    return library.query("select picture_id, tag, confidence from tags where source = 'model' order by 1, 2")


def assert_tags_are_current(library):
    with open_catalog(library.catalog) as catalog:
        model = Model.from_bytes(current_setup(catalog, library.config).heads)
    rows = library.query("select picture_id, summary from summaries")
    found = model.tags([Signature.from_bytes(summary) for _, summary in rows])
    expected = [(id_, *item) for (id_, _), tags in zip(rows, found, strict=True) for item in tags.items()]
    assert model_tags(library) == sorted(expected)


def test_corrections_carry_over_to_like_photos_until_rolled_back(corrected):
    rockets, before = corrected.shots["rocket"], model_tags(corrected)
    said = corrected.query("select * from user_tags")
    assert "Version 1 is in force" in corrected.run("retrain").stdout
    assert tagged(corrected, "night") & set(rockets[5:])
    assert_tags_are_current(corrected)
    assert corrected.query("select * from user_tags") == said
    assert "active" in corrected.run("status").stdout
    assert corrected.json("status")[0]["model_version"] == 1
    assert "nothing new" in corrected.run("retrain").stdout

    corrected.run("retrain", "--rollback")
    assert model_tags(corrected) == before
    assert {row["state"] for row in corrected.json("retrain", "--list")} == {"rolled back"}
    assert "nothing new" in corrected.run("retrain").stdout
    assert "nothing to roll back" in corrected.run("retrain", "--rollback", code=1).stderr


def test_senseless_corrections_are_obeyed_but_not_learned(albums):
    before, chosen = model_tags(albums), [shots[0] for shots in albums.shots.values()]
    albums.run("tag", *chosen, "--add", "text")
    assert "the models stay as they are" in albums.run("retrain").stdout
    assert model_tags(albums) == before
    assert tagged(albums, "text") >= set(chosen)


def test_other_heads_in_the_config_are_not_hidden_by_a_retrained_version(corrected):
    corrected.run("retrain")
    corrected.configure("")
    corrected.scan()
    assert_tags_are_current(corrected)
    assert corrected.json("retrain", "--list")[0]["state"] == "outdated"
    with open_catalog(corrected.catalog) as catalog:
        assert current_setup(catalog, corrected.config).heads == Model.shipped("network").to_bytes()


def test_heads_for_other_features_are_refused_by_name(albums):
    (albums.home / "heads.npz").write_bytes(Model.shipped("classic").to_bytes())
    albums.configure('heads = "heads.npz"')
    assert "trained on classic features" in albums.run("retrain", code=1).stderr


def test_retagging_that_was_cut_short_is_finished_by_the_next_scan(corrected):
    def stop(done, total):
        raise KeyboardInterrupt

    with open_catalog(corrected.catalog) as catalog:
        assert retrain(catalog, corrected.config).version
        with pytest.raises(KeyboardInterrupt):
            retag(catalog, corrected.config, stop)
        assert retag_jobs.owed(catalog)
    corrected.scan()
    assert_tags_are_current(corrected)
    assert corrected.query("select * from retag_jobs") == []


def test_a_scan_under_way_follows_a_retraining_and_a_rollback(corrected):
    with open_catalog(corrected.catalog) as catalog, Pipeline(catalog, corrected.config) as pipeline:
        for number, words in enumerate((["status"], ["retrain"], ["status"], ["retrain", "--rollback"])):
            corrected.run(*words)
            path = save(shot("rocket", np.random.default_rng(50 + number)), corrected.folder / f"{number}.jpg")
            pipeline.notice([str(path)])
            pipeline.run()
            assert_tags_are_current(corrected)


def test_the_daemon_makes_up_for_a_missed_night(corrected):
    daemon = corrected.start("watch", corrected.folder)
    try:
        eventually(lambda: tagged(corrected, "night") & set(corrected.shots["rocket"][5:]))
    finally:
        daemon.send_signal(signal.SIGTERM)
        daemon.wait(30)
    assert corrected.json("status")[0]["model_version"] == 1


def test_nothing_is_retrained_at_night_when_set_to_never(corrected):
    start_upkeep(replace(corrected.config, retrain_at="never")).join()
    assert corrected.query("select 1 from settings where key = 'last upkeep'")
    assert corrected.query("select * from model_versions") == []


def test_cameras_and_users_give_orientation_samples_and_photod_does_not(library):
    def samples():
        with open_catalog(library.catalog) as catalog:
            own = gather_samples(catalog, original_setup(catalog, library.config))["orientation"]
        names = library.photos("picture_id")
        return {name: {each.label for each in own if each.group == id_} for name, id_ in names.items()}

    save(photo("cat").rotate(90, expand=True), library.folder / "camera.jpg", orientation=6, camera="X100")
    save(photo("astronaut").rotate(90), library.folder / "guessed.jpg")
    told = save(photo("coffee").rotate(90, expand=True), library.folder / "told.jpg")
    library.scan()
    library.run("rotate", told, "90")
    assert library.photos("rotation")["guessed.jpg"] == 90
    found = samples()
    assert (len(found["camera.jpg"]), found["told.jpg"], found["guessed.jpg"]) == (2, {0, 3}, set())
    library.run("rotate", "--apply", "--yes")
    assert samples()["guessed.jpg"] == set()


def test_verdicts_make_the_retake_decision_stricter_until_rolled_back(albums):
    classifier = RetakeClassifier.shipped("network")
    # Unusual measures that make a narrow retake.
    odd = 2 * classifier.close_calls(200) - classifier.close_centre
    measures = json.dumps(odd[np.abs(classifier.probability(odd) - 0.57).argmin()].tolist())
    albums.change("delete from pairs")
    for a in range(1, 24, 2):
        albums.change("insert into pairs values (?, ?, 'retake', 0.57, 'shift', 0, ?, 0, null)", a, a + 1, measures)
    for a in range(1, 22, 2):
        albums.change("insert into verdicts values (?, ?, ?)", a, a + 1, "keep" if a == 1 else "different")
    assert len(albums.pairs()) == 2
    assert "Version 1 is in force" in albums.run("retrain").stdout
    assert albums.query("select a from pairs where kind is null") == [(23,)]
    assert (len(albums.pairs()), albums.groups()) == (1, [])
    albums.run("retrain", "--rollback")
    assert (len(albums.pairs()), len(albums.groups())) == (2, 1)


def test_rotations_teach_the_orientation_head(albums):
    def leanings():
        """By how much the head in force prefers some other turn, for each upright sample."""
        with open_catalog(albums.catalog) as catalog:
            samples = gather_samples(catalog, original_setup(catalog, albums.config))["orientation"]
            head = Model.from_bytes(current_setup(catalog, albums.config).heads).orientation.head
        scores = head.judge(np.array([each.features[:-1] for each in samples if each.label == 0])).scores
        return scores[1:].max(axis=0) - scores[0]

    albums.run("rotate", *albums.shots["coffee"], "0")
    model = Model.shipped("network")
    head = model.orientation.head
    head = replace(head, priors=head.priors + np.float32([np.median(leanings()) - 0.3, 0, 0, 0]))
    (albums.home / "heads.npz").write_bytes(
        replace(model, orientation=replace(model.orientation, head=head)).to_bytes()
    )
    albums.configure('heads = "heads.npz"')
    before = (leanings() > 0).sum()
    assert "Version 1 is in force" in (said := albums.run("retrain").stdout), said
    assert (leanings() > 0).sum() < before
