"""The nightly work, in a process of its own: the daemon stays responsive, and gets the memory back."""

import logging
import multiprocessing
import signal
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess

from photod.catalog.backups import back_up
from photod.catalog.database import Catalog, open_catalog
from photod.config import Config
from photod.errors import PhotodError
from photod.pipeline.retraining import retrain_nightly

log = logging.getLogger(__name__)

LAST_RUN = "last upkeep"

CHORES: list[Callable[[Catalog, Config], object]] = [
    lambda catalog, config: back_up(catalog, config.backups),
    retrain_nightly,
]


def start_upkeep(config: Config, start_logging: Callable[[], None]) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(config, start_logging))
    process.start()
    return process


def _run(config: Config, start_logging: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    start_logging()
    for chore in [*CHORES, lambda catalog, config: catalog.remember(LAST_RUN, time.time())]:
        try:
            with open_catalog(config.catalog) as catalog:
                chore(catalog, config)
        except (PhotodError, OSError) as error:
            log.error("nightly upkeep: %s", error)
