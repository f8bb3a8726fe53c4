"""The stages of ingestion, assembled. `scan` runs them to the end; the daemon takes a step at a time."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from photod.catalog import files, groups, model_versions, overview, pending, pictures, retag_jobs, taught
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.config import Config
from photod.features.backends import prepare_backend
from photod.pipeline.analyser_queue import AnalyserQueue
from photod.pipeline.analysers import adopt_analysers, check_analysers
from photod.pipeline.catch_up import follow_up
from photod.pipeline.matching import Matching
from photod.pipeline.models import adopt_models, current_setup, features_of
from photod.pipeline.pool import Pool
from photod.pipeline.record import ROTTED, record
from photod.pipeline.survey import StatUpdates, survey
from photod.pipeline.tasks import Analyse, Compare, Read, Task

log = logging.getLogger(__name__)

_STEP = 0.1  # seconds that one step may spend on a stage
_WRITE_EVERY = 0.5
_ARRIVALS = 32
_SLOW_WORKERS = 2  # each holds a large model, and more would pass 750 MB
_FOLLOW_UP_SHARE = 0.03  # of the time, while there is other work


class Pipeline:
    def __init__(self, catalog: Catalog, config: Config, verify: bool = False, slow: bool = False) -> None:
        """With `verify`, every file is hashed again and every problem tried again. `slow` adds slow analysers."""
        self.catalog, self.config = catalog, config
        self.counts: Counter[str] = Counter()  # files found, done, analysed and rotted; analysers' jobs
        self._verify = verify
        self._surveys: deque[Iterator[list[str]]] = deque()
        self._arrivals: deque[str] = deque()
        self._backlog: deque[str] = deque()
        self._rereads: deque[Read] = deque()
        self._unread: set[int] = set()  # pictures that could not be read again, and stay owed
        self._in_hand: set[str] = set()
        self._overtaken: set[str] = set()  # named again while a worker had them
        self._results: list[tuple[Task, Any]] = []
        self._shortcuts = StatUpdates(catalog)
        self._matching = Matching(catalog)
        self.analysers = AnalyserQueue(catalog, config, slow)
        adopt_analysers(catalog)
        self._pool: Pool | None = None
        self._models: str | None = None  # the name of those that the workers have
        self._write_at = self._follow_up_at = 0.0
        self._pace: deque[tuple[float, int]] = deque(maxlen=120)
        self._moved = True
        self._has_ingested = False  # since the last follow-up; analysers' results can wait for theirs

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.rest()

    @property
    def has_backlog(self) -> bool:
        return bool(self._surveys or self._backlog)

    def prepare(self) -> None:
        """Fetch the model and check the settings now, and not when the first photo comes."""
        self._workers()

    def survey(self, roots: Sequence[Path]) -> None:
        if self.catalog.setting("features") and self._pool is None:
            adopt_models(self.catalog, self.config)  # newer heads apply to old photos, even if no photo is new
        self._surveys.append(survey(self.catalog, roots, self.config.exclude, self._verify))
        self._unread.clear()
        self._moved = True

    def notice(self, paths: Iterable[str]) -> None:
        """Look at these real paths before any backlog. They need not exist."""
        paths = list(paths)
        self._arrivals.extendleft(reversed(paths))
        while len(self._arrivals) > _ARRIVALS:  # a flood is an import, which the next arrival may overtake in turn
            self._backlog.appendleft(self._arrivals.pop())
        self.counts["found"] += len(paths)
        self._moved |= bool(paths)

    def run(self, progress: Callable[[Counter[str]], None] = lambda counts: None) -> None:
        while self.step():
            progress(self.counts)

    def rest(self) -> None:
        """Let the workers go. The next ones start with the models that are then current."""
        if self._pool:
            self._pool.close()
        self._pool = None

    def step(self) -> bool:
        """Do a fraction of a second's work. False once everything is analysed and grouped."""
        self._has_ingested |= self.is_ingesting
        self._advance_survey()
        self._hand_out()
        self._shortcuts.write()
        if self._pool and self._pool.busy:
            idle = not (self._surveys or self._matching.waiting or self.analysers.waiting) or not self._has_room()
            self._results += self._pool.collect(_STEP if idle else 0)
        if self._has_work() and time.monotonic() < self._write_at:
            return True
        self._write()
        self._take_up_pending()
        busy = self._has_work() or self._matching.busy
        is_due = not self.is_ingesting and (self._has_ingested or not self.analysers.waiting)
        if is_due or time.monotonic() > self._follow_up_at:
            self._follow_up()
        return (not self.is_ingesting and self._matching.take_up_bursts()) or busy

    @property
    def is_ingesting(self) -> bool:
        """Whether files are still to be read or matched. Analysers' jobs do not count."""
        return any((self._surveys, self._arrivals, self._backlog, self._in_hand, self._matching.busy))

    def _has_work(self) -> bool:
        queues = (self._surveys, self._arrivals, self._backlog, self._rereads)
        return any(queues) or bool(self._matching.waiting or self.analysers.waiting or (self._pool and self._pool.busy))

    def _has_room(self) -> bool:
        waiting = len(self._arrivals) + len(self._backlog) + len(self._rereads) + self._matching.waiting
        waiting += self.analysers.waiting
        return self._pool is None or self._pool.has_room(waiting)

    def _advance_survey(self) -> None:
        until = time.monotonic() + _STEP
        while self._surveys and time.monotonic() < until:
            if (paths := next(self._surveys[0], None)) is None:
                self._surveys.popleft()
            else:
                self._backlog += paths
                self.counts["found"] += len(paths)

    def _hand_out(self) -> None:
        until = time.monotonic() + _STEP
        while self._has_room() and time.monotonic() < until:
            task: Task | None
            workers = self.config.workers
            if self._arrivals:
                task = self._read_task(self._arrivals.popleft())
            elif self._rereads:
                task = self._rereads.popleft()
            elif self._matching.waiting:
                task = self._matching.next_task()
            elif self._backlog and not self._surveys:  # a move is only seen as one once the old path is known gone
                task = self._read_task(self._backlog.popleft())
            elif self.analysers.waiting:
                workers = min(workers, _SLOW_WORKERS) if self.analysers.next_is_slow else workers
                task = self.analysers.next_task()
            else:
                return
            if task:
                self._workers().resize(workers)
                self._workers().submit(task)

    def _read_task(self, path: str) -> Read | None:
        file_stat = stat_file(path)
        if path in self._in_hand:
            self._overtaken.add(path)
        elif (self._verify and file_stat) or not self._shortcuts.take(path, file_stat):
            assert file_stat
            self._in_hand.add(path)
            return Read(path, file_stat, files.likely_hashes(self.catalog, path, file_stat))
        self.counts["done"] += 1
        return None

    def _workers(self) -> Pool:
        if self._pool is None:
            features = features_of(self.catalog, self.config)
            prepare_backend(features, self.config.model_folder)
            self.catalog.remember("features", features)
            setup, self._models = adopt_models(self.catalog, self.config)
            self._pool = Pool(setup, self.config.workers, self.config.seconds_per_file)
        return self._pool

    def _write(self) -> None:
        results, self._results = self._results, []
        reads = [(task, result) for task, result in results if isinstance(task, Read)]
        jobs = [(task, result) for task, result in results if isinstance(task, Analyse)]
        self.counts["jobs"] += len(jobs)
        self._write_at = time.monotonic() + _WRITE_EVERY
        if not (results or self._matching.busy):
            return
        for task, result in reads:
            self._in_hand.discard(task.path)
            self.counts["done"] += not task.again
            if task.again and task.again != pictures.id_of(self.catalog, getattr(result, "sha256", "")):
                self._unread.add(task.again)
            self.counts["analysed"] += isinstance(result, pictures.PictureRecord)
        with self.catalog.transaction():
            check_analysers(self.catalog)
            self._follow_models()
            again, problems = record(self.catalog, reads)
            self._matching.record((task, result) for task, result in results if isinstance(task, Compare))
            self.analysers.record(jobs)
            overview.note_backlog(self.catalog, self._estimate())
        for path, reason in problems.items():
            self.counts["rotted"] += reason == ROTTED
            log.warning("%s: %s", path, reason)
        self.notice({*again, *(self._overtaken - self._in_hand)})
        self._overtaken &= self._in_hand

    def _follow_models(self) -> None:
        """After a retraining or rollback elsewhere, what is about to be written is owed a second look."""
        if self._pool and (name := model_versions.in_force(self.catalog)) != self._models:
            retag_jobs.owe_models(self.catalog, retag_jobs.last_serial(self.catalog))
            self._pool.renew(current_setup(self.catalog, self.config))
            self._models = name

    def _estimate(self) -> overview.Backlog:
        left = self.counts["found"] - self.counts["done"]
        self._pace.append((time.monotonic(), self.counts["done"]))
        (start, first), (end, last) = self._pace[0], self._pace[-1]
        if not left:
            self._pace.clear()
        return overview.Backlog(left, left * (end - start) / (last - first) if left and last > first else None)

    def _take_up_pending(self) -> None:
        self._matching.take_up()
        if not self._rereads:
            for picture_id, path, degrees in pictures.to_describe_again(self.catalog, 64 + len(self._unread)):
                if path in self._in_hand or picture_id in self._unread:
                    continue
                if file_stat := stat_file(path):
                    self._in_hand.add(path)
                    self._rereads.append(Read(path, file_stat, rotation=degrees, again=picture_id))
                else:
                    self.notice([path])
        if self._moved and not self.is_ingesting:
            self._moved = False
            self.analysers.start_over()
            if not pending.is_narrowed(self.catalog):
                self._matching.reopen_provisional()
                self._relearn_cleared_rules()
        if not self.is_ingesting:
            self.analysers.take_up()

    def _relearn_cleared_rules(self) -> None:
        if 0 in taught.libraries(self.catalog).values():
            from photod.pipeline.teaching import refresh_taught

            refresh_taught(self.catalog, self.config)

    def _follow_up(self) -> None:
        start = time.monotonic()
        if not self.is_ingesting:
            groups.end_arrival(self.catalog)
            self._has_ingested = False
        follow_up(self.catalog, self.config)
        self._follow_up_at = start + (time.monotonic() - start) / _FOLLOW_UP_SHARE
