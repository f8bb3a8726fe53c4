"""Several unlike shots of each of a few subjects."""

from pathlib import Path

from PIL import ImageOps

from tests.photos import photo

ALBUMS = ["cat", "coffee", "rocket", "pagoda", "flower"]
SHOTS = 8


def shot(name, rng):
    image = photo(name)
    width, height = (int(side * rng.uniform(0.55, 0.9)) for side in image.size)
    left, top = rng.integers([image.width - width, image.height - height]).tolist()
    image = image.rotate(rng.uniform(-6, 6)).crop((left, top, left + width, top + height))
    return ImageOps.mirror(image) if rng.random() < 0.5 else image


def tagged(library, tag):
    return {Path(path) for (path,) in library.query("select path from photo_tags where tag = ?", tag)}


def tags_at(library, path):
    return dict(library.query("select tag, source from photo_tags where path = ?", str(path)))
