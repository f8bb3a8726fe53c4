import hashlib

import numpy as np
import pytest

from photod.errors import UnreadablePhoto
from photod.media.digest import sha256_of
from photod.media.previews import Previews
from tests.photos import save


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/photod"


def test_the_cache_stays_near_its_bound_and_private(cache):
    previews, pixels = Previews(megabytes=256 * 0.02), np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8)
    for number in range(300):
        previews.put("ab" + hashlib.sha256(bytes(number)).hexdigest()[2:], pixels)  # all in one of the 256 folders
    assert 10_000 < sum(path.stat().st_size for path in cache.rglob("*.jpg")) < 80_000
    assert cache.stat().st_mode & 0o077 == 0


def test_a_lost_or_unfinished_preview_is_made_again_but_never_from_other_bytes(cache, tmp_path):
    path = save("cat", tmp_path / "cat.jpg")
    previews, sha256 = Previews(100), sha256_of(path)
    whole = previews.jpeg(sha256, path)
    (stored,) = cache.rglob("*.jpg")
    stored.write_bytes(whole[:100])
    assert previews.jpeg(sha256, path) == whole == stored.read_bytes()
    stored.unlink()
    with pytest.raises(UnreadablePhoto, match="changed"):
        previews.jpeg(sha256, save("rocket", path))
