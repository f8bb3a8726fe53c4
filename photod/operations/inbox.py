"""The daemon's import: copying what has arrived in the inboxes into the library, and checking the cards there."""

import fcntl
import glob
import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from photod.catalog import card_checks, folders
from photod.catalog.database import Catalog
from photod.config import Config
from photod.errors import PhotodError, UnreadablePhoto
from photod.filing.cards import is_card
from photod.filing.check import check
from photod.filing.copying import Copied, copy_in
from photod.filing.plan import plan_import
from photod.filing.sources import FileSet
from photod.media.digest import open_regular
from photod.media.names import is_photo_or_video_name
from photod.media.read import read_photo
from photod.mounts import mounts_of
from photod.progress import silent
from photod.text import counted

log = logging.getLogger(__name__)

# The daemon cannot take a copy back, so a file that does not decode is taken for unfinished until it is this old.
UNFINISHED_SECONDS = 120


def copy_inbox(catalog: Catalog, config: Config) -> bool:
    """False where something was left that a later try may get."""
    if not (library := config.library):
        return True
    if not (library.is_dir() and any(library.iterdir())) and folders.sample_below(catalog, library, 1):
        raise PhotodError(f"the library {library} is missing or empty, so nothing is copied; is its drive plugged in?")
    inboxes, unfinished = [inbox for inbox in config.inbox if inbox.is_dir()], []

    def is_ready(file_set: FileSet) -> bool:
        unfinished.extend(waiting := [path for path in file_set.stats if not _is_finished(path, config)])
        return not waiting

    # A backup disk is mounted in the same place as a card, and must not be poured into the library.
    volumes = [mount.point for inbox in inboxes for mount in mounts_of(inbox)[1:]]
    disks = tuple(glob.escape(str(volume)) for volume in volumes if not is_card(volume))
    plan = plan_import(catalog, replace(config, exclude=config.exclude + disks), inboxes, library, silent, is_ready)
    done = Copied()
    for _ in copy_in(catalog, plan, done, lambda: None):
        pass
    if done.targets:
        log.info("copied %s into %s", counted(len(done.targets), "file"), library)
    for path, reason in plan.problems + done.problems:
        log.warning("cannot import %s: %s", path, reason)
    if not unfinished:
        for card in _cards(inboxes):
            _check_card(catalog, config, card)
    return not (unfinished or done.problems)


def _is_finished(path: Path, config: Config) -> bool:
    try:
        age = time.time() - path.stat().st_ctime
        if 0 <= age < config.settle_seconds or _is_open_for_writing(path):
            return False
        if 0 <= age < UNFINISHED_SECONDS and is_photo_or_video_name(path.name):
            read_photo(path)
    except OSError, UnreadablePhoto:
        return False
    return True


def _is_open_for_writing(path: Path) -> bool:
    """Linux refuses a read lease on such a file. Where no lease can be had at all, this cannot be told."""
    with open_regular(path) as file, suppress(OSError, AttributeError):
        try:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return not any(mount.is_remote for mount in mounts_of(path.parent)[:1])  # NFS and SMB refuse them all
    return False


def _cards(inboxes: list[Path]) -> Iterator[Path]:
    yield from {mount.point for inbox in inboxes for mount in mounts_of(inbox) if is_card(mount.point)}


def _check_card(catalog: Catalog, config: Config, card: Path) -> None:
    if card_checks.begin(catalog, card):
        try:
            checked = check(catalog, config, card, silent)
        except PhotodError:  # it is empty, or has been taken out
            card_checks.forget(catalog, card)
            return
        card_checks.finish(catalog, card, checked.files, len(checked.doubts))
        log.info("%s is %s to format", card, "safe" if checked.is_safe_to_format else "not safe")
