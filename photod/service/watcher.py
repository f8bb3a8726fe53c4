"""File system events for one folder, kept alive across unplugged drives and exhausted watch limits."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from photod.media.names import is_photo_or_video_name, is_sidecar_name
from photod.mounts import mounts_of

log = logging.getLogger(__name__)

# Opens and closes are left out: our own reads would raise them.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class Watcher(events.FileSystemEventHandler):
    """The two callbacks run on watchdog's thread, which an exception would kill: they should only queue the path."""

    def __init__(self, root: Path, on_file: Callable[[str], None], on_folder: Callable[[str], None]) -> None:
        self.root = root
        self.must_poll = False
        self._on_file, self._on_folder = on_file, on_folder
        self._observer: BaseObserver | None = None
        self._watched: object = None

    def dispatch(self, event: events.FileSystemEvent) -> None:
        source, target = os.fsdecode(event.src_path), os.fsdecode(event.dest_path)
        if event.is_directory:
            if not event.is_synthetic:
                self._on_folder(source)
            return
        for path in (source, target):
            name = path.rpartition("/")[2]
            if is_photo_or_video_name(name) or is_sidecar_name(name):
                self._on_file(path)

    def refresh(self) -> bool:
        """Watch anew where the folder or its drive has come, gone or changed. True then, since events were missed."""
        mounts, identity = mounts_of(self.root), None
        with suppress(OSError):
            stat = self.root.stat()
            identity = (stat.st_dev, stat.st_ino)
        deaf = self._observer is not None and not all(emitter.is_alive() for emitter in self._observer.emitters)
        if self._watched == (identity, mounts) and not deaf:
            return False
        self._watched = (identity, mounts)
        self.stop()
        if identity is None:
            log.warning("%s is not there; waiting for it", self.root)
            return True
        self.must_poll = not all(mount.reports_changes for mount in mounts)
        self._observer = Observer(timeout=60)
        try:
            self._observer.schedule(self, str(self.root), recursive=True, event_filter=_WANTED)
            self._observer.start()
        except OSError as error:
            log.warning("cannot watch %s (%s); see fs.inotify.max_user_watches", self.root, error.strerror)
            self.must_poll = True
            self.stop()
        log.info("%s %s", "polling" if self.must_poll else "watching", self.root)
        return True

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
        self._observer = None
