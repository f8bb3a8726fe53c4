"""What the daemon is told, and the timers that tell it."""

from collections.abc import Callable
from datetime import UTC
from enum import Enum, auto

from apscheduler.schedulers.background import BackgroundScheduler

from photod.config import Config

_MOUNT_CHECK_SECONDS = 5
_UPKEEP_CHECK_SECONDS = 60


class Message(Enum):
    FILE = auto()  # a file has changed
    FOLDER = auto()  # a folder has moved or gone, or its events were lost
    INBOX = auto()  # something in an inbox has changed
    MOUNTS = auto()
    POLL = auto()
    RESCAN = auto()
    UPKEEP = auto()  # see whether it is due
    RELOAD = auto()


def start_schedule(config: Config, post: Callable[[Message], None]) -> BackgroundScheduler:
    """`post` is called on another thread."""
    # However late a job is, after a night's sleep for instance, it runs, and runs once. Intervals need no time zone.
    scheduler = BackgroundScheduler(job_defaults={"misfire_grace_time": None, "coalesce": True}, timezone=UTC)
    intervals = {
        Message.MOUNTS: _MOUNT_CHECK_SECONDS,
        Message.POLL: config.poll_seconds,
        Message.RESCAN: config.rescan_hours * 3600,
        Message.UPKEEP: _UPKEEP_CHECK_SECONDS,
    }
    for message, seconds in intervals.items():
        scheduler.add_job(post, "interval", [message], seconds=seconds)
    scheduler.start()
    return scheduler
