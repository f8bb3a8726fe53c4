from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from photod.classify.labels import read_labels
from photod.classify.model import Model
from photod.classify.samples import samples_of
from photod.classify.tags import HEADS
from photod.classify.training import train
from photod.errors import PhotodError
from photod.features.backends import open_backend
from photod.features.description import turned
from tests.photos import photo, save


def shot(name, number):
    return photo(name).resize((240, 180)).crop((2 * number, number, 200 + 2 * number, 150 + number))


@pytest.fixture
def folder(tmp_path):
    """Two sources in which `sea` means the cat, as no shipped head would think."""
    lines = ["file,source,upright,sea,mask_covers"]
    (tmp_path / "set/masks").mkdir(parents=True)
    for number in range(36):
        save(shot(("coffee", "cat")[number % 2], number // 2), tmp_path / f"set/photos/{number}.jpg")
        Image.fromarray(np.repeat([[1], [0]], 6, axis=0).astype(np.uint8)).save(tmp_path / f"set/masks/{number}.png")
        lines.append(f"{number}.jpg,{'ab'[number // 18]},1,{number % 2},sky")
    (tmp_path / "set/labels.csv").write_text("\n".join(lines))
    return tmp_path / "set"


def test_training_learns_the_labels_reports_each_source_and_keeps_the_other_heads(library, folder):
    target = library.home / "heads.npz"
    scores = library.json("train", folder, "--to", target, "--features", "classic")
    assert [(row["left_out"], row["right"]) for row in scores if row["head"] == "sea"] == [("a", 100), ("b", 100)]
    assert all(row["wrong"] == 0 for row in scores)
    assert {row["head"] for row in scores} == {"sea", "orientation, upright", "orientation, turned"}

    model, shipped, backend = (
        Model.from_bytes(target.read_bytes()),
        Model.shipped("classic"),
        open_backend("classic", None),
    )
    assert (model.head("forest").projection.matrix == shipped.head("forest").projection.matrix).all()
    sky = model.regions(backend.sign(backend.describe(np.asarray(shot("cat", 3)))))["sky"]
    views = (turned(np.asarray(shot("cat", 3)), 90 * quarters) for quarters in range(4))
    assert [model.turns(backend.describe(view)).argmax() for view in views] == [0, 1, 2, 3]
    assert sky[:5].mean() > 0.7 > 0.3 > sky[7:].mean()


def test_training_never_writes_over_a_photo(library, folder):
    before = (folder / "photos/0.jpg").read_bytes()
    assert "does not hold heads" in library.run("train", folder, "--to", folder / "photos/0.jpg", code=1).stderr
    assert (folder / "photos/0.jpg").read_bytes() == before


def test_too_few_labels_are_an_error_and_write_nothing(library, folder):
    (folder / "labels.csv").write_text("file,sea\n0.jpg,0\n1.jpg,1")
    target = library.home / "heads.npz"
    assert "too few labels" in library.run("train", folder, "--to", target, "--features", "classic", code=1).stderr
    assert not target.exists()


def test_a_file_saved_by_a_spreadsheet_reads_like_a_clean_one(folder):
    (folder / "labels.csv").write_text("file,place,sea\n0.jpg,indoor,0\n1.jpg,,1\n")
    clean = read_labels(folder)
    (folder / "labels.csv").write_text('\ufeffFile, Place ,Sea,\r\n"0.jpg", Indoor ,FALSE,\r\n,,,\r\n1.jpg,,1.0,\r\n')
    assert read_labels(folder / "labels.csv") == clean
    (folder / "labels.csv").write_text("file;place;sea\n0.jpg;indoor;0\n1.jpg;;1\n")
    assert read_labels(folder) == clean
    assert [row.labels for row in clean] == [{"place": 0, "sea": 0}, {"sea": 1}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "labels no photos"),
        ("My labels\nfile,sea\n0.jpg,1", "must name the columns"),
        ("file,mountains\n0.jpg,1", "did you mean 'mountain'"),
        ("file,sea,sea\n0.jpg,1,0", "two columns"),
        ("file,sea\n0.jpg,maybe", "line 2: 'sea' must be 1, 0 or empty"),
        ("file,place\n0.jpg,1", "indoor, outdoor"),
        ("file,sea\n0.jpg,1\n\ngone.jpg,1", "line 4: there is no photo 'gone.jpg'"),
        ("file,sea\n0.jpg,1\n0.jpg,0", "labelled twice"),
        ("file,sea\n0.jpg,1,1", "3 cells"),
        ("file,mask_covers\n0.jpg,water", "may name sky"),
    ],
)
def test_a_bad_labels_file_is_refused_with_the_cause(folder, text, message):
    (folder / "labels.csv").write_text(text)
    with pytest.raises(PhotodError, match=message):
        read_labels(folder)


def test_the_teacher_decides_for_photos_that_have_no_label(folder):
    lines = [f"{number}.jpg,{number % 2 if number < 20 else ''}" for number in range(36)]
    (folder / "labels.csv").write_text("\n".join(["file,sea", *lines]))
    samples = samples_of(read_labels(folder), open_backend("classic", None))
    # To the teacher, the unlabelled cups of coffee look like the labelled cats, and the cats like the cups.
    rng, sea = np.random.default_rng(0), (samples.photo + (samples.photo >= 20)) % 2
    prompt = np.eye(768, dtype=np.float32)[0]
    embeddings = np.outer(sea, prompt) + rng.normal(0, 0.01, (len(sea), 768)).astype(np.float32)
    samples = replace(samples, embedding=np.fromiter(embeddings, object))
    model, trained, _ = train("classic", samples, {"sea": prompt}, ["sea"])
    originals = samples[samples.is_original]
    found = model.predict(originals.features(), originals.evidence()).log_odds[HEADS.index("sea")]
    assert trained == ["sea"]
    assert ((found > 0) == sea[samples.is_original]).all()
