"""Nearest neighbours among short binary codes, in memory and rebuilt from the catalog.

The search is exact. At about a millisecond for a million codes it costs little, and unlike a graph index it has no
file to keep in step with the catalog and gives the same answer whatever order the codes came in.
"""

from collections.abc import Sequence

import faiss
import numpy as np

from photod.duplicates.fingerprint import CODE_BYTES, CODE_RADII, index_codes

NEAREST = 16  # twice the shortlist, since a code is a rough guide


class Index:
    def __init__(self) -> None:
        self._count = 0
        self._serials = np.empty(0, np.int64)
        self._codes = [np.empty((0, size), np.uint8) for size in CODE_BYTES]

    @property
    def last_serial(self) -> int:
        return int(self._serials[self._count - 1]) if self._count else 0

    def add(self, fingerprints: Sequence[tuple[int, bytes]]) -> None:
        """Serials must not fall."""
        start, end = self._count, self._count + len(fingerprints)
        if end > len(self._serials):
            room = end + end // 2
            self._serials = np.resize(self._serials, room)
            self._codes = [np.resize(codes, (room, codes.shape[1])) for codes in self._codes]
        self._serials[start:end] = [serial for serial, _ in fingerprints]
        by_code = zip(*(index_codes(fingerprint) for _, fingerprint in fingerprints), strict=True)
        for codes, added in zip(self._codes, by_code, strict=True):
            codes[start:end] = np.frombuffer(b"".join(added), np.uint8).reshape(end - start, -1)
        self._count = end

    def nearest_earlier(self, serial: int) -> set[int]:
        """The serials of the pictures most like this one, among those added before it."""
        place = self._place(serial)
        return self._nearest([codes[place : place + 1] for codes in self._codes], place)

    def nearest_before(self, fingerprint: bytes, serial: int) -> set[int]:
        """The same for a fingerprint that need not be in this index."""
        return self._nearest(
            [np.frombuffer(code, np.uint8)[None] for code in index_codes(fingerprint)], self._place(serial)
        )

    def _place(self, serial: int) -> int:
        return int(np.searchsorted(self._serials[: self._count], serial))

    def _nearest(self, queries: Sequence[np.ndarray], place: int) -> set[int]:
        found: set[int] = set()
        for query, codes, radius in zip(queries, self._codes, CODE_RADII, strict=True):
            if place:
                distances, places = faiss.knn_hamming(query, codes[:place], min(NEAREST, place))
                found.update(self._serials[places[distances <= radius]].tolist())
        return found
