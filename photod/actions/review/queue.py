"""The groups that are still to be reviewed."""

from collections import deque
from itertools import islice

from photod.catalog import groups, selection, verdicts
from photod.catalog.database import Catalog
from photod.catalog.groups import Group
from photod.catalog.selection import Scope


class ReviewQueue:
    def __init__(self, catalog: Catalog, scope: Scope, restart: bool) -> None:
        """Takes up where the last review stopped. The groups that it skipped come back when no others are left."""
        self._catalog, self._scope = catalog, scope
        self._dealt_with: set[frozenset[int]] = set()
        self._ids: deque[int] = deque()
        self.refill()
        if restart or not self._ids:
            verdicts.unskip(catalog, verdicts.skipped(catalog) & set(selection.group_ids(catalog, scope)))
            self.refill()

    def __len__(self) -> int:
        return len(self._ids)

    def refill(self) -> None:
        """Look for groups again: decisions form new ones, and so does the daemon."""
        skipped = verdicts.skipped(self._catalog)
        self._ids = deque(id_ for id_ in selection.group_ids(self._catalog, self._scope) if id_ not in skipped)

    def current(self) -> Group | None:
        while self._ids:
            group = groups.load(self._catalog, self._ids[0])
            if group and _files(group) not in self._dealt_with:
                return group
            self._ids.popleft()
        return None

    def upcoming(self, count: int) -> list[Group]:
        return list(selection.loaded(self._catalog, list(islice(self._ids, 1, 1 + count))))

    def advance(self, group: Group) -> None:
        self._dealt_with.add(_files(group))
        self._ids.popleft()

    def put_back(self, group: Group) -> None:
        self._dealt_with.discard(_files(group))
        self._ids.appendleft(group.id)


def _files(group: Group) -> frozenset[int]:
    return frozenset(member.file_id for member in group.members)
