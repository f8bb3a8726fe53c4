"""The daemon's loop. Watchers, the schedule and SIGHUP post messages, and this one thread acts on them."""

import logging
import math
import os
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import Empty, SimpleQueue

from photod.catalog import sidecars
from photod.catalog.locks import sole_daemon
from photod.config import Config
from photod.errors import PhotodError
from photod.media.names import is_sidecar_name
from photod.operations.arguments import Paths, chosen_folders, real_paths
from photod.operations.base import BaseLibrary
from photod.pipeline.models import current_setup
from photod.pipeline.walk import is_left_out
from photod.service.inbox import Inbox
from photod.service.notify import Notifier
from photod.service.schedule import Message, start_schedule
from photod.service.settling import Settling
from photod.service.upkeep import is_due, start_upkeep
from photod.service.watcher import Watcher

log = logging.getLogger(__name__)

_IDLE_WAKE = 2  # seconds between looks for work that other commands have left in the catalog
_WORKERS_LINGER = 30


def watch(library: BaseLibrary, folders: Paths, read_config: Callable[[], Config]) -> None:
    """Run a catalog's one daemon on these folders, or else on those of each config that is read."""
    named = real_paths(folders)

    def with_folders(config: Config) -> Config:
        if config.inbox and not config.library:
            raise PhotodError("the setting `inbox` needs a `library` to copy into")
        filed = [config.library] if config.library and config.inbox else []
        return replace(config, folders=tuple(dict.fromkeys([*chosen_folders(named, config), *filed])))

    with sole_daemon(library.catalog.path):
        Daemon(BaseLibrary(library.catalog, with_folders(library.config)), lambda: with_folders(read_config())).run()


class Daemon:
    def __init__(self, library: BaseLibrary, read_config: Callable[[], Config]) -> None:
        self._library, self._read_config = library, read_config
        self._messages: SimpleQueue[tuple[Message, str]] = SimpleQueue()  # the one queue that a signal handler may use
        self._notifier = Notifier()
        self._upkeep: BaseProcess | None = None
        self._upkeep_due = False
        library.catalog.while_locked = self._notifier.heartbeat

    def run(self) -> None:
        """Until SIGTERM or SIGINT. Every write is a transaction, so stopping in the middle of anything is safe."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGHUP, lambda *_: self._post(Message.RELOAD, ""))
        try:
            while True:
                self._serve()
        except KeyboardInterrupt:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            self._notifier.send("STOPPING=1")
            log.info("stopped")
        finally:
            if self._upkeep:
                self._upkeep.kill()

    def _post(self, kind: Message, path: str = "") -> None:
        self._messages.put((kind, path))

    def _serve(self) -> None:
        """With one config, until another has been read."""
        config = self._library.config
        with ExitStack() as stack:
            self._pipeline = stack.enter_context(self._library.pipeline())
            self._pipeline.prepare()
            self._settling = Settling(config.settle_seconds)
            self._unsurveyed: set[Path] = set()
            self._watchers = [
                Watcher(root, partial(self._post, Message.FILE), partial(self._post, Message.FOLDER))
                for root in config.folders
            ]
            for watcher in self._watchers:
                stack.callback(watcher.stop)
            self._inbox = Inbox(self._library, partial(self._post, Message.INBOX))
            stack.callback(self._inbox.stop)
            self._handle(Message.MOUNTS, "")
            self._handle(Message.UPKEEP, "")
            scheduler = start_schedule(config, self._post)
            stack.callback(scheduler.shutdown, wait=False)
            self._notifier.send("READY=1")
            busy, last_busy = True, time.monotonic()
            while self._library.config is config:
                self._read_messages(0 if busy else self._patience())
                self._feed_pipeline()
                self._inbox.step()
                if busy := self._pipeline.step():
                    last_busy = time.monotonic()
                if not self._pipeline.is_ingesting:
                    self._when_idle(time.monotonic() - last_busy)
                self._notifier.heartbeat()

    def _patience(self) -> float:
        due = min(self._settling.next_due() or math.inf, self._inbox.next_due())
        return min(_IDLE_WAKE, max(due - time.monotonic(), 0), self._notifier.heartbeat_seconds)

    def _read_messages(self, timeout: float) -> None:
        with suppress(Empty):
            self._handle(*self._messages.get(timeout=timeout))
            for _ in range(self._messages.qsize()):
                self._handle(*self._messages.get())

    def _handle(self, kind: Message, path: str) -> None:
        match kind:
            case Message.FILE:
                self._settling.touch(path, time.monotonic())
            case Message.FOLDER if self._is_watched(Path(path), "x"):
                self._unsurveyed.add(Path(path))
            case Message.INBOX:
                self._inbox.touch(Path(path))
            case Message.MOUNTS:
                self._inbox.refresh()
                self._unsurveyed.update([watcher.root for watcher in self._watchers if watcher.refresh()])
            case Message.POLL | Message.RESCAN:
                self._inbox.poll(kind == Message.RESCAN)
                self._unsurveyed.update(
                    each.root for each in self._watchers if each.must_poll or kind == Message.RESCAN
                )
            case Message.UPKEEP:
                self._upkeep_due = not (self._upkeep and self._upkeep.is_alive()) and is_due(self._library)
            case Message.RELOAD:
                self._reload()

    def _is_watched(self, *parts: str | Path) -> bool:
        path = Path(*parts)
        return any(
            path.is_relative_to(root) and not is_left_out(path, root, self._library.config.exclude)
            for root in self._library.config.folders
        )

    def _feed_pipeline(self) -> None:
        settled = [path for path in self._settling.settled(time.monotonic()) if self._is_watched(path)]
        sidecars.changed(self._library.catalog, [path for path in settled if is_sidecar_name(Path(path).name)])
        self._pipeline.notice(os.path.realpath(path) for path in settled if not is_sidecar_name(Path(path).name))
        if self._unsurveyed and not self._pipeline.has_backlog:  # or the backlog would be found a second time
            self._pipeline.survey(_outermost(self._unsurveyed))
            self._unsurveyed.clear()

    def _when_idle(self, seconds: float) -> None:
        if analysed := self._pipeline.counts["analysed"]:
            log.info("analysed %d %s", analysed, "photo" if analysed == 1 else "photos")
        self._pipeline.counts.clear()
        if seconds > _WORKERS_LINGER:
            self._pipeline.rest()
        if self._upkeep_due:
            self._upkeep, self._upkeep_due = start_upkeep(self._library.config), False

    def _reload(self) -> None:
        self._notifier.send(f"RELOADING=1\nMONOTONIC_USEC={time.monotonic_ns() // 1000}")
        try:
            config = self._read_config()
            current_setup(self._library.catalog, config)
        except PhotodError as error:
            log.error("keeping the old settings: %s", error)
            self._notifier.send("READY=1")
            return
        if config.catalog != self._library.catalog.path:
            log.warning("another catalog takes a restart; staying with %s", self._library.catalog.path)
        self._library = BaseLibrary(self._library.catalog, replace(config, catalog=self._library.catalog.path))
        log.info("read the config again")


def _outermost(folders: set[Path]) -> Sequence[Path]:
    return sorted(folder for folder in folders if folders.isdisjoint(folder.parents))
