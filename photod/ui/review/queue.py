"""The groups that are still to be shown, with their pictures made ready ahead."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache
from itertools import islice

from PIL import Image

from photod.catalog import groups, selection, verdicts
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.catalog.selection import Scope
from photod.config import Config
from photod.ui.thumbnails import thumbnail

_AHEAD = 2
_PICTURES_AHEAD = 4


class Queue:
    def __init__(self, catalog: Catalog, config: Config, scope: Scope, restart: bool = False) -> None:
        """Takes up where the last review stopped. The groups that it skipped come back when no others are left."""
        self._catalog, self._scope = catalog, scope
        self._dealt_with: set[frozenset[int]] = set()
        self._painter = ThreadPoolExecutor(1)
        self._request = lru_cache(32)(lambda member: self._painter.submit(thumbnail, config, member))
        self._ids: deque[int] = deque()
        self.refill()
        if restart or not self._ids:
            verdicts.unskip(catalog, verdicts.skipped(catalog) & set(selection.group_ids(catalog, scope)))
            self.refill()

    def __len__(self) -> int:
        return len(self._ids)

    def refill(self) -> None:
        """Decisions form new groups, and so does the daemon."""
        skipped = verdicts.skipped(self._catalog)
        self._ids = deque(id_ for id_ in selection.group_ids(self._catalog, self._scope) if id_ not in skipped)

    def current(self) -> Group | None:
        while self._ids:
            group = groups.load(self._catalog, self._ids[0])
            if group and _files(group) not in self._dealt_with:
                return group
            self._ids.popleft()
        return None

    def advance(self, group: Group) -> None:
        self._dealt_with.add(_files(group))
        self._ids.popleft()

    def put_back(self, group: Group) -> None:
        self._dealt_with.discard(_files(group))
        self._ids.appendleft(group.id)

    def picture(self, member: Member) -> Image.Image | None:
        return self._request(member).result()

    def look_ahead(self) -> list[Future[Image.Image | None]]:
        """Start on the first pictures of the coming groups. Returns those of the next."""
        coming = selection.loaded(self._catalog, list(islice(self._ids, 1, 1 + _AHEAD)))
        pictures = [[self._request(member) for member in group.members[:_PICTURES_AHEAD]] for group in coming]
        return pictures[0] if pictures else []

    def close(self) -> None:
        self._painter.shutdown(cancel_futures=True)


def _files(group: Group) -> frozenset[int]:
    return frozenset(member.file_id for member in group.members)
