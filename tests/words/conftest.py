import shutil

import numpy as np
import pytest

from tests.commands import Household
from tests.learning.albums import shot
from tests.photos import save

COUNTS = {"cat": 6, "coffee": 2, "rocket": 2, "pagoda": 2, "flower": 2, "motorcycle": 2}
LISBON = (38.71, -9.14)


@pytest.fixture(scope="session")
def indexed_once(tmp_path_factory):
    """Under names that give nothing away. Each subject has a year from 2001, and its first photo is from Lisbon."""
    library = Household(tmp_path_factory.mktemp("indexed").resolve())
    library.configure("workers = 1\nsearch_by_words = true")
    library.showing = {
        name: [
            save(
                shot(name, np.random.default_rng(day)),
                library.folder / ("Crete" if day == 1 else "roll") / f"{year}{day}x.jpg",
                taken_at=f"{year}:05:{1 + 3 * day:02} 09:00:00",
                gps=LISBON if day == 0 else None,
            )
            for day in range(count)
        ]
        for year, (name, count) in enumerate(COUNTS.items(), 2001)
    }
    library.scan()
    library.run("index")
    return library


@pytest.fixture
def indexed(indexed_once, library):
    """A catalog of the test's own. It shares the photos, which must stay as they are; `folder` is its own."""
    shutil.copytree(indexed_once.catalog.parent, library.catalog.parent)
    library.configure("workers = 1\nsearch_by_words = true")
    library.showing = indexed_once.showing
    return library
