"""Waiting for files to be finished. A closed file may be opened again, so only quiet counts."""

from collections import OrderedDict


class Settling:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._due: OrderedDict[str, float] = OrderedDict()  # soonest first

    def touch(self, path: str, now: float) -> None:
        self._due[path] = now + self._seconds
        self._due.move_to_end(path)

    def next_due(self) -> float | None:
        return next(iter(self._due.values()), None)

    def settled(self, now: float) -> list[str]:
        paths = []
        while (due := self.next_due()) is not None and due <= now:
            paths.append(self._due.popitem(last=False)[0])
        return paths
