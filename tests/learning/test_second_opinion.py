from dataclasses import replace

import numpy as np
import pytest

from photod.classify.calibration import Calibration
from photod.classify.model import Model
from photod.classify.tags import HEADS
from photod.features.word_embedding import WIDTH, embeddings_to_bytes
from photod.learn.records import stacked
from tests.learning.albums import tagged

DARK = np.eye(WIDTH, dtype=np.float32)[0]


@pytest.fixture
def misled(albums):
    """The head sees no night in the pagoda, but a second opinion just persuades photod of it."""
    model = Model.shipped("network")
    before, after = np.float32([0.1, -3, 0, 0, 0]), np.float32([0.001, 0, 0, 0, 0])
    night = replace(Calibration.neutral(), before=before, after=after, opinion=0.5 * DARK)
    calibration = stacked([night if name == "night" else Calibration.neutral() for name in HEADS])
    (albums.home / "heads.npz").write_bytes(replace(model, calibration=calibration).to_bytes())
    albums.configure('workers = 1\nheads = "heads.npz"')
    albums.scan()
    assert not tagged(albums, "night")
    for path in albums.shots["pagoda"]:
        sql = "insert into word_embeddings select picture_id, ? from files where path = ?"
        albums.change(sql, embeddings_to_bytes(DARK), str(path))
    albums.scan()
    assert tagged(albums, "night") == set(albums.shots["pagoda"])
    return albums


def test_the_second_opinion_outlasts_a_new_reading_of_the_file(misled):
    misled.change("insert into pending select 'describe', picture_id from word_embeddings limit 2")
    misled.scan()
    assert tagged(misled, "night") == set(misled.shots["pagoda"])


def test_corrections_of_the_second_opinion_hold_and_are_learned_from(misled):
    pagodas = misled.shots["pagoda"]
    misled.run("tag", *pagodas[:5], "--remove", "night")
    assert tagged(misled, "night") == set(pagodas[5:])
    assert "Version 1 is in force" in misled.run("retrain").stdout
    assert not tagged(misled, "night")
    misled.run("retrain", "--rollback")
    assert tagged(misled, "night") == set(pagodas[5:])
