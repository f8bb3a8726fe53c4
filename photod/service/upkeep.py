"""The nightly backup and retraining, in another process: the daemon stays responsive, and gets the memory back."""

import logging
import multiprocessing
import signal
import time
from datetime import datetime, timedelta
from multiprocessing.process import BaseProcess

from photod.config import Config
from photod.errors import PhotodError
from photod.logs import start_logging
from photod.operations.base import BaseLibrary

log = logging.getLogger(__name__)

_LAST_RUN = "last upkeep"
_BACKUP_AT = "03:00"  # where there is no retraining to go with


def is_due(library: BaseLibrary) -> bool:
    """Whether its hour has come round since it last ran. The C library tells local time, whatever form TZ has."""
    at = library.config.retrain_at
    hour, minute = map(int, (_BACKUP_AT if at == "never" else at).split(":"))
    now = datetime.now()
    latest = now.replace(hour=hour, minute=minute, second=0, microsecond=0)
    return (library.catalog.setting(_LAST_RUN) or 0) < (latest - timedelta(days=latest > now)).timestamp()


def start_upkeep(config: Config) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_run, args=(config,))
    process.start()
    return process


def _run(config: Config) -> None:
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    start_logging()
    for chore in (BaseLibrary.back_up, _retrain, lambda library: library.catalog.remember(_LAST_RUN, time.time())):
        try:
            with BaseLibrary.open(config=config) as library:
                chore(library)
        except (PhotodError, OSError) as error:
            log.error("nightly upkeep: %s", error)


def _retrain(library: BaseLibrary) -> None:
    if library.config.retrain_at != "never" and (outcome := library.retrain()) and outcome.version:
        gains = ", ".join(trial.head for trial in outcome.trials if trial.accepted)
        log.info("retrained: version %d is better at %s", outcome.version, gains)
