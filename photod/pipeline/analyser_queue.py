"""Turning the work that analysers are owed into tasks, and storing their results."""

import logging
import threading
import time
from collections import defaultdict, deque
from collections.abc import Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from photod.catalog import files, pending, pictures, prints
from photod.catalog.database import Catalog
from photod.config import Config
from photod.errors import PhotodError
from photod.pipeline.analysers import Job, active_jobs
from photod.pipeline.tasks import Analyse, Failure
from photod.progress import Progress, silent

log = logging.getLogger(__name__)

_AT_A_TIME = 1024  # pictures; finding the newest means a pass over the whole queue
_RETRY_SECONDS = 3600  # after a model could not be fetched


class AnalyserQueue:
    """A picture stays pending in the catalog until its result is written, so a kill only repeats it."""

    def __init__(self, catalog: Catalog, config: Config, slow: bool) -> None:
        self._catalog, self._config = catalog, config
        self._jobs = {name: job for name, job in active_jobs(catalog, config).items() if slow or not job.is_slow}
        self._waiting: deque[tuple[str, int]] = deque()
        self._taken: defaultdict[str, set[int]] = defaultdict(set)  # with a worker, or out of reach for now
        self._out_of_reach: list[tuple[str, int]] = []
        self._preparing: dict[str, tuple[Future[object], float]] = {}

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def next_is_slow(self) -> bool:
        return self._jobs[self._waiting[0][0]].is_slow

    def start_over(self) -> None:
        """To be called when files have come or moved: new pictures go first, and others may be in reach again."""
        self._waiting.clear()
        for name, picture_id in self._out_of_reach:
            self._taken[name].discard(picture_id)
        self._out_of_reach.clear()

    def take_up(self) -> None:
        """Look in the catalog for the most urgent analyser's next pictures."""
        for name, job in self._jobs.items():
            if not self._waiting and pending.waiting(self._catalog, name, 1) and self._is_ready(name, job):
                found = pending.within_reach(self._catalog, name, _AT_A_TIME, self._taken[name])
                self._waiting += ((name, picture_id) for picture_id in found)

    def next_task(self) -> Analyse | None:
        name, picture_id = self._waiting.popleft()
        picture = pictures.load(self._catalog, [picture_id])[picture_id]
        if not self._jobs[name].wants(picture.metadata):
            pending.finish(self._catalog, name, [picture_id])
            return None
        for file in files.of_picture(self._catalog, picture_id, limit=1):
            self._taken[name].add(picture_id)
            return Analyse(name, picture, Path(file.path), prints.load(self._catalog, [picture_id]).get(picture_id, ()))
        return None

    def record(self, results: Iterable[tuple[Analyse, Any]]) -> None:
        for task, result in results:
            name, picture_id = task.analyser, task.picture.id
            if isinstance(result, Failure) and not result.lasting:
                self._out_of_reach.append((name, picture_id))
                continue
            self._taken[name].discard(picture_id)
            if pictures.load(self._catalog, [picture_id])[picture_id].rotation != task.picture.rotation:
                continue  # it was turned meanwhile, so it stays pending
            if isinstance(result, Failure):
                log.warning("%s: left out of the %s analysis: %s", task.path, name, result.reason)
            else:
                self._jobs[name].save(self._catalog, picture_id, result)
            pending.finish(self._catalog, name, [picture_id])

    def prepare(self, name: str, progress: Progress = silent) -> None:
        """Fetch an analyser's model now, and wait for it."""
        ready = Future[object]()
        ready.set_result(self._jobs[name].prepare(self._config, progress))
        self._preparing[name] = ready, 0

    def _is_ready(self, name: str, job: Job) -> bool:
        """A slow analyser's model is fetched on a thread, so that a daemon goes on with arrivals meanwhile."""
        if not job.is_slow and name not in self._preparing:
            self.prepare(name)
        ready, retry_at = self._preparing.get(name, (None, 0.0))
        if ready is None or (ready.done() and ready.exception() and time.monotonic() > retry_at):
            ready = Future()
            self._preparing[name] = ready, time.monotonic() + _RETRY_SECONDS
            threading.Thread(target=self._prepare_into, args=(job, ready), daemon=True).start()
        return ready.done() and not ready.exception()

    def _prepare_into(self, job: Job, ready: Future[object]) -> None:
        try:
            ready.set_result(job.prepare(self._config, silent))
        except (PhotodError, OSError) as error:
            log.warning("%s", error)
            ready.set_exception(error)
