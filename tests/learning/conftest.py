import shutil

import numpy as np
import pytest

from tests.commands import Household
from tests.learning.albums import ALBUMS, SHOTS, shot
from tests.photos import save


@pytest.fixture(scope="session")
def scanned_albums(tmp_path_factory):
    library = Household(tmp_path_factory.mktemp("albums").resolve())
    library.configure("workers = 1")
    for name in ALBUMS:
        for number in range(SHOTS):
            # Days apart, so that they are not compared as retakes.
            taken_at = f"{2001 + ALBUMS.index(name)}:05:{number + 1:02} 09:00:00"
            image = shot(name, np.random.default_rng(number))
            save(image, library.folder / name / f"{number}.jpg", taken_at=taken_at)
    library.scan()
    return library


@pytest.fixture
def albums(scanned_albums, library):
    """A catalog of the test's own. It shares the albums' files, which must stay as they are; `folder` is its own."""
    shutil.copytree(scanned_albums.catalog.parent, library.catalog.parent)
    library.configure("workers = 1")
    library.shots = {name: [scanned_albums.folder / name / f"{k}.jpg" for k in range(SHOTS)] for name in ALBUMS}
    return library
