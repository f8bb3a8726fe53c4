"""Turns unmatched pictures into comparisons, and their verdicts into pairs."""

import logging
import os
from collections import Counter, deque
from collections.abc import Iterable

from photod.catalog import pairs, pending, similar
from photod.catalog.database import Catalog
from photod.catalog.pairs import Pair
from photod.catalog.pending import Stage
from photod.duplicates.candidates import shortlist
from photod.duplicates.circumstances import can_stand_in
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.neighbours import Numbered
from photod.duplicates.sheet_neighbours import SheetNeighbours
from photod.pipeline.tasks import Compare, Failure

log = logging.getLogger(__name__)

_AT_A_TIME = 64
_BURST_PAIRS_AT_A_TIME = 1000  # the groups are formed again after each lot


class Matching:
    """A picture stays pending in the catalog until all its comparisons are written, so a kill only repeats them."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._neighbours = SheetNeighbours(catalog)
        self._unmatched: deque[tuple[int, int]] = deque()
        self._comparisons: deque[Compare] = deque()
        self._serials: dict[int, int] = {}  # of the pictures taken up
        self._outstanding: Counter[int] = Counter()
        self._burst_pairs: set[tuple[int, int]] = set()  # those taken up

    @property
    def busy(self) -> bool:
        return bool(self._serials or self._comparisons or self._burst_pairs)

    def take_up(self) -> None:
        """Look in the catalog for pictures to match."""
        if not self._unmatched:
            found = pairs.unmatched(self._catalog, _AT_A_TIME + len(self._serials))
            self._unmatched += reversed([(id_, serial) for id_, serial in found if id_ not in self._serials])
            self._serials.update(self._unmatched)
            self._outstanding.update(id_ for id_, _ in self._unmatched)
            self._neighbours.forget_paths()

    def take_up_bursts(self) -> bool:
        """Take up the pairs that grouping wants compared, and tell whether there were any."""
        owed, hopeless = similar.owed_pairs(self._catalog, _BURST_PAIRS_AT_A_TIME), []
        for a, b, *serials in owed:
            two = list(self._neighbours.load(serials).values())
            if len(two) == 2 and _may_share_a_burst(two[0][1], two[1][1]):
                self._comparisons.append(_comparison(two, None))
                self._burst_pairs.add((a, b))
            else:
                hopeless.append((a, b))
        if hopeless:
            with self._catalog.transaction():
                similar.finish_pairs(self._catalog, hopeless)
        return bool(owed)

    def reopen_provisional(self) -> None:
        self._neighbours.forget_paths()
        for serials in pairs.now_within_reach(self._catalog):
            pictures = self._neighbours.load(serials).values()
            # A card that was scanned once and taken out is still present as far as the catalog knows.
            if sum(os.path.isfile(picture.path) for _, picture in pictures) == 2:  # noqa: PTH113 (Path's raises on EIO)
                self._comparisons.append(_comparison(pictures, None))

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
                log.warning(
                    "could not compare %s with %s: %s", *(picture.path for picture in task.pictures), result.reason
                )
                result = Pair(*task.picture_ids, None)
            pairs.save(self._catalog, result)
            if task.picture_ids in self._burst_pairs:
                self._burst_pairs.remove(task.picture_ids)
                similar.finish_pairs(self._catalog, [task.picture_ids])
            if task.owner:
                self._outstanding[task.owner] -= 1
        for picture_id in [id_ for id_, count in self._outstanding.items() if not count]:
            del self._outstanding[picture_id]
            # One that was described again meanwhile stays pending.
            if pairs.serial_of(self._catalog, picture_id) in (self._serials.pop(picture_id), None):
                pending.finish(self._catalog, Stage.MATCH, [picture_id])


def _may_share_a_burst(a: ComparedPicture, b: ComparedPicture) -> bool:
    return not (a.prints or b.prints) and can_stand_in(a, b) and bool(shortlist(a, [b], set()))


def _comparison(two: Iterable[Numbered], owner: int | None) -> Compare:
    (a, first), (b, second) = sorted(two, key=lambda numbered: numbered[0])
    return Compare((a, b), (first, second), owner)
