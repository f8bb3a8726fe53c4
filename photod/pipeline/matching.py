"""Turning unmatched pictures into comparisons, and their verdicts into pairs."""

import logging
import os
from collections import Counter, deque
from collections.abc import Iterable

from photod.catalog import pairs, pending
from photod.catalog.database import Catalog
from photod.catalog.pairs import Pair
from photod.catalog.pending import Stage
from photod.duplicates.neighbours import Numbered
from photod.duplicates.sheet_neighbours import SheetNeighbours
from photod.pipeline.tasks import Compare, Failure

log = logging.getLogger(__name__)

_AT_A_TIME = 64


class Matching:
    """A picture stays pending in the catalog until all its comparisons are written, so a kill only repeats them."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._neighbours = SheetNeighbours(catalog)
        self._unmatched: deque[tuple[int, int]] = deque()
        self._comparisons: deque[Compare] = deque()
        self._serials: dict[int, int] = {}  # of the pictures taken up
        self._outstanding: Counter[int] = Counter()

    @property
    def busy(self) -> bool:
        return bool(self._serials or self._comparisons)

    def take_up(self) -> None:
        """Look in the catalog for pictures to match."""
        if not self._unmatched:
            found = pairs.unmatched(self._catalog, _AT_A_TIME + len(self._serials))
            self._unmatched += reversed([(id_, serial) for id_, serial in found if id_ not in self._serials])
            self._serials.update(self._unmatched)
            self._outstanding.update(id_ for id_, _ in self._unmatched)
            self._neighbours.forget_paths()

    def reopen_provisional(self) -> None:
        self._neighbours.forget_paths()
        for serials in pairs.now_within_reach(self._catalog):
            shots = self._neighbours.shots(serials).values()
            # A card that was scanned once and taken out is still present as far as the catalog knows.
            if sum(os.path.isfile(shot.path) for _, shot in shots) == 2:  # noqa: PTH113 (Path's raises on EIO)
                self._comparisons.append(_comparison(shots, None))

    def next_task(self) -> Compare | None:
        """Looks for the candidates of at most one picture, so that the workers are not kept waiting."""
        if self._unmatched and not self._comparisons:
            picture_id, serial = self._unmatched.popleft()
            self._comparisons += [
                _comparison(two, picture_id) for two in self._neighbours.candidates(picture_id, serial)
            ]
            self._outstanding[picture_id] += len(self._comparisons) - 1
        return self._comparisons.popleft() if self._comparisons else None

    @property
    def waiting(self) -> int:
        return len(self._unmatched) + len(self._comparisons)

    def record(self, results: Iterable[tuple[Compare, Pair | Failure]]) -> None:
        for task, result in results:
            if isinstance(result, Failure):
                log.warning("could not compare %s with %s: %s", *(shot.path for shot in task.shots), result.reason)
                result = Pair(*task.picture_ids, None)
            pairs.save(self._catalog, result)
            if task.owner:
                self._outstanding[task.owner] -= 1
        for picture_id in [id_ for id_, count in self._outstanding.items() if not count]:
            del self._outstanding[picture_id]
            # One that was described again meanwhile stays pending.
            if pairs.serial_of(self._catalog, picture_id) in (self._serials.pop(picture_id), None):
                pending.finish(self._catalog, Stage.MATCH, [picture_id])


def _comparison(two: Iterable[Numbered], owner: int | None) -> Compare:
    (a, first), (b, second) = sorted(two, key=lambda numbered: numbered[0])
    return Compare((a, b), (first, second), owner)
