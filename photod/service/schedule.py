"""When the daemon polls, rescans and does its upkeep."""

from collections.abc import Callable
from datetime import datetime

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.cron import CronTrigger

from photod.config import Config

_MOUNT_CHECK_SECONDS = 5
_BACKUP_AT = "03:00"  # where there is no retraining to go with


def start_schedule(config: Config, last_upkeep: float, ring: Callable[[str], None]) -> BackgroundScheduler:
    """`ring` is called on another thread with mounts, poll, rescan or upkeep."""
    # However late a job is, after a night's sleep for instance, it runs, and runs once.
    scheduler = BackgroundScheduler(job_defaults={"misfire_grace_time": None, "coalesce": True})
    intervals = {"mounts": _MOUNT_CHECK_SECONDS, "poll": config.poll_seconds, "rescan": config.rescan_hours * 3600}
    for job, seconds in intervals.items():
        scheduler.add_job(ring, "interval", [job], seconds=seconds)
    hour, minute = (_BACKUP_AT if config.retrain_at == "never" else config.retrain_at).split(":")
    nightly = CronTrigger(hour=int(hour), minute=int(minute))
    owed = nightly.get_next_fire_time(None, datetime.fromtimestamp(last_upkeep, nightly.timezone))
    scheduler.add_job(ring, nightly, ["upkeep"], next_run_time=owed)
    scheduler.start()
    return scheduler
