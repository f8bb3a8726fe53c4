"""When the daemon copies from its inboxes: once they have been quiet for a moment, in a process of its own."""

import math
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path

from photod.catalog import card_checks
from photod.operations.base import BaseLibrary
from photod.service.chores import start_chores
from photod.service.watcher import Watcher

_RETRY_SECONDS = 5  # at first, after files were left unfinished; it doubles up to `poll_seconds`


class Inbox:
    def __init__(self, library: BaseLibrary, on_change: Callable[[str], None]) -> None:
        """`on_change` is called on another thread, and should lead to `touch` on this one."""
        self._library = library
        self._watchers = [Watcher(root, on_change, on_change) for root in library.config.inbox]
        self._process: BaseProcess | None = None
        self._retry_seconds: float = _RETRY_SECONDS
        self._due = math.inf
        card_checks.forget(library.catalog)  # they may have changed while nothing watched them

    def next_due(self) -> float:
        return math.inf if self._process else self._due

    def touch(self, path: Path) -> None:
        card_checks.forget(self._library.catalog, path)
        self._due = time.monotonic() + self._library.config.settle_seconds

    def refresh(self) -> None:
        """Notice cards that have been mounted or taken out."""
        for watcher in self._watchers:
            if watcher.refresh():
                self.touch(watcher.root)

    def poll(self, everything: bool) -> None:
        is_stale = not self._process and any(card.doubts is None for card in card_checks.mounted(self._library.catalog))
        if is_stale or any(watcher.must_poll or everything for watcher in self._watchers):
            self._due = min(self._due, time.monotonic())

    def step(self) -> None:
        if self._process and not self._process.is_alive():
            if failed := self._process.exitcode:
                self._due = min(self._due, time.monotonic() + self._retry_seconds)
            longer = min(2 * self._retry_seconds, self._library.config.poll_seconds)
            self._process, self._retry_seconds = None, longer if failed else _RETRY_SECONDS
        if not self._process and time.monotonic() >= self._due:
            self._due = math.inf
            self._process = start_chores("inbox", self._library.config, BaseLibrary.copy_inbox)

    def stop(self) -> None:
        for watcher in self._watchers:
            watcher.stop()
        if self._process:
            self._process.kill()
