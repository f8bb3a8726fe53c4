"""Long work in another process, so that the daemon stays responsive, survives a crash and gets the memory back."""

import logging
import multiprocessing
import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing.process import BaseProcess

from photod.config import Config
from photod.errors import PhotodError
from photod.logs import start_logging
from photod.operations.base import BaseLibrary

log = logging.getLogger(__name__)

type Chore = Callable[[BaseLibrary], object]  # returns False if it left something undone


def start_chores(label: str, config: Config, *chores: Chore) -> BaseProcess:
    """Each is tried, whatever became of the one before. The exit code is 1 if any failed or was left undone."""
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(label, config, chores))
    process.start()
    return process


def _run(label: str, config: Config, chores: Sequence[Chore]) -> None:
    for number in (signal.SIGINT, signal.SIGHUP, signal.SIGIO):  # the last comes when a file's lease is broken
        signal.signal(number, signal.SIG_IGN)
    start_logging()
    failed = False
    for chore in chores:
        try:
            with BaseLibrary.open(config=config) as library:
                failed |= chore(library) is False
        except (PhotodError, OSError) as error:
            log.error("%s: %s", label, error)
            failed = True
    sys.exit(failed)
