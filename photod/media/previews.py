"""A bounded cache of small JPEGs, by content hash, for matching and for display."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import simplejpeg
from numpy.typing import NDArray

from photod.config import cache_home
from photod.errors import UnreadablePhoto

QUALITY = 90
_SHARDS = 256


class Previews:
    def __init__(self, megabytes: float) -> None:
        self._folder = cache_home() / "previews"
        self._bytes_per_shard = megabytes * 1e6 / _SHARDS

    def jpeg(self, sha256: str, path: Path) -> bytes:
        """As displayed, at most 640 px long. Made again from the file at `path` where the cache has dropped it."""
        return self._cached(sha256) or self.put(sha256, read_again(sha256, path))

    def pixels(self, sha256: str, path: Path) -> NDArray[np.uint8]:
        return simplejpeg.decode_jpeg(self.jpeg(sha256, path))

    def made_pixels(self, key: str, make: Callable[[], NDArray[np.uint8]]) -> NDArray[np.uint8]:
        """For a part of a picture, under a hash of its own."""
        return simplejpeg.decode_jpeg(self._cached(key) or self.put(key, make()))

    def _cached(self, sha256: str) -> bytes | None:
        with suppress(OSError):
            data = self._path(sha256).read_bytes()
            if data.endswith(b"\xff\xd9"):
                return data
            self._path(sha256).unlink()  # a kill or a power cut left it unfinished
        return None

    def put(self, sha256: str, pixels: NDArray[np.uint8]) -> bytes:
        data = simplejpeg.encode_jpeg(np.ascontiguousarray(pixels), QUALITY, colorsubsampling="420")
        target = self._path(sha256)
        with suppress(OSError):  # it is there already, or the cache is full or read-only, which only costs time
            if not target.parent.is_dir():
                for folder in (self._folder.parent, self._folder, target.parent):
                    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with target.open("xb") as file:
                file.write(data)
            if sha256[2] < "2":  # one write in eight, which spreads the cost and needs no shared counter
                self._trim(target.parent)
        return data

    def _path(self, sha256: str) -> Path:
        return self._folder / sha256[:2] / f"{sha256[2:]}.jpg"

    def _trim(self, shard: Path) -> None:
        room = self._bytes_per_shard
        for entry in sorted(os.scandir(shard), key=lambda entry: entry.stat().st_mtime_ns, reverse=True):
            room -= entry.stat().st_size
            if room < 0:
                Path(entry.path).unlink()


def read_again(sha256: str, path: Path, side: int = 448) -> NDArray[np.uint8]:
    """The pixels of a file that must still have this hash."""
    from photod.media.read import read_photo

    photo = read_photo(path, side)
    if photo.sha256 != sha256:
        raise UnreadablePhoto("it has changed since it was catalogued")
    return photo.pixels
