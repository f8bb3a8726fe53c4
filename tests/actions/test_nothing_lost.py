"""Copies of every format get random additions and companions. A sweep loses none of them, nor the best picture."""

import json
import os
from random import Random

import numpy as np
import pytest
from PIL import Image

from tests.actions.helpers import on_disk
from tests.media.additions import ADDITIONS, SUFFIXES, new_secret, packet, saved
from tests.photos import photo

COMPANIONS = ["{stem}.MOV", "{stem}.wav", "{stem}.AAE", "{name}.pp3", "{stem}.txt", "{name}.xmp", "{name}.json"]
SUBJECTS = ["astronaut", "cat", "coffee", "rocket", "pagoda", "flower"]


def _add_beside(path, secret, random):
    if random.random() < 0.2:
        os.setxattr(path, "user.xdg.comment", secret)
        return
    name = random.choice(COMPANIONS).format(stem=path.stem, name=path.name)
    record = {"photoTakenTime": {"timestamp": "0"}, random.choice(["description", "unheardOf"]): secret.decode()}
    contents = {"xmp": packet(attributes=f'dc:title="{secret.decode()}"'), "json": json.dumps(record).encode()}
    path.with_name(name).write_bytes(contents.get(name.rpartition(".")[2], secret))


def _fill(folder, kind, image, random):
    """Returns the secrets that were added, the files that hold one in another form, and the files that hold nothing."""
    folder.mkdir()
    secrets, needed, plain = [], [], []
    names = iter(f"{number}.{SUFFIXES[kind]}" for number in random.sample(range(100), 20))
    for add in random.sample(ADDITIONS[kind], min(4, len(ADDITIONS[kind]))):
        secret, path = new_secret(random), folder / next(names)
        path.write_bytes(data := add(image, kind, secret, random))
        secrets.append(secret) if secret in data else needed.append(path)
    for _ in range(3):
        (path := folder / next(names)).write_bytes(saved(image, kind))
        secrets.append(new_secret(random))
        _add_beside(path, secrets[-1], random)
    for padding in (0, 0, 8):
        plain.append(folder / next(names))
        plain[-1].write_bytes(saved(image, kind) + bytes(padding))
    plain.append(folder / "mail.jpg")
    with Image.open(plain[0]) as decoded:
        plain[-1].write_bytes(saved(decoded.convert("RGB").reduce(2), "JPEG", quality=70))
    return secrets, needed, plain


def _everything_in(library):
    paths = [library.folder / name for name in on_disk(library)]
    attributes = [os.getxattr(path, name) for path in paths for name in os.listxattr(path)]
    return b"".join([*attributes, *(path.read_bytes() for path in paths)])


def _pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB")).tobytes()


@pytest.mark.parametrize(("seed", "options"), [(0, []), (1, ["--merge"])])
def test_a_sweep_loses_nothing(library, seed, options):
    library.configure("workers = 1")
    random, made, best = Random(seed), [], {}
    for kind, subject in zip(ADDITIONS, random.sample(SUBJECTS, len(SUBJECTS)), strict=True):
        made.append(_fill(library.folder / kind, kind, photo(subject).resize((384, 256)), random))
        best[kind] = _pixels(made[-1][2][0])
    secrets, needed, plain = ([item for lists in made for item in lists[which]] for which in range(3))
    library.scan()
    library.run("trash", "--copies", "--yes", *options)
    library.run("trash", "--empty", "--yes")

    left = _everything_in(library)
    assert [secret for secret in secrets if secret not in left] == []
    assert [path for path in needed if not path.exists()] == []
    for kind, pixels in best.items():
        assert any(_pixels(path) == pixels for path in (library.folder / kind).glob(f"*.{SUFFIXES[kind]}")), kind
    assert [path for path in plain if path.exists()] == []
    assert on_disk(library, trashed=True) == {}
