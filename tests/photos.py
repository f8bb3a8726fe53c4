"""Real photos for tests: the ones that come in scikit-image's and scikit-learn's wheels."""

from importlib.resources import files

import numpy as np
from PIL import Image

SOURCES = {
    "astronaut": ("skimage", "data/astronaut.png"),
    "cat": ("skimage", "data/chelsea.png"),
    "coffee": ("skimage", "data/coffee.png"),
    "rocket": ("skimage", "data/rocket.jpg"),
    "motorcycle": ("skimage", "data/motorcycle_left.png"),
    "motorcycle again": ("skimage", "data/motorcycle_right.png"),  # the other half of a stereo pair: a retake
    "pagoda": ("sklearn", "datasets/images/china.jpg"),
    "flower": ("sklearn", "datasets/images/flower.jpg"),
}


def photo(name):
    package, path = SOURCES[name]
    with Image.open(files(package) / path) as image:
        return Image.fromarray(np.asarray(image.convert("RGB")))


def exif(taken_at=None, camera=None, orientation=None, gps=None):
    """EXIF for `Image.save`. `taken_at` is as cameras write it, `2024:05:01 09:00:00`; `gps` is (lat, lon)."""
    tags = Image.Exif()
    if camera:
        tags[0x0110] = camera
    if orientation:
        tags[0x0112] = orientation
    if taken_at:
        tags.get_ifd(0x8769)[0x9003] = taken_at
    if gps:
        lat, lon = gps
        position = {1: "NS"[lat < 0], 2: (abs(lat), 0.0, 0.0), 3: "EW"[lon < 0], 4: (abs(lon), 0.0, 0.0)}
        tags.get_ifd(0x8825).update(position)
    return tags


def save(image, path, quality=92, **fields):
    """Write a picture, or the photo of that name, with the EXIF fields given. Returns the path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = photo(image) if isinstance(image, str) else image
    image.save(path, quality=quality, **({"exif": exif(**fields)} if fields else {}))
    return path
