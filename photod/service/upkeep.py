"""The nightly backup and retraining."""

import logging
import time
from datetime import datetime, timedelta
from multiprocessing.process import BaseProcess

from photod.config import Config
from photod.operations.base import BaseLibrary
from photod.service.chores import start_chores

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
    return start_chores("nightly upkeep", config, BaseLibrary.back_up, _retrain, _note_the_time)


def _note_the_time(library: BaseLibrary) -> None:
    library.catalog.remember(_LAST_RUN, time.time())


def _retrain(library: BaseLibrary) -> None:
    if library.config.retrain_at != "never" and (outcome := library.retrain()) and outcome.version:
        gains = ", ".join(trial.head for trial in outcome.trials if trial.accepted)
        log.info("retrained: version %d is better at %s", outcome.version, gains)
