"""Worker processes, each on its own pipe, so that a decoder that crashes or hangs costs one task."""

import os
import subprocess
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any

from photod.errors import PhotodError
from photod.pipeline.tasks import Compare, Failure, Read, Setup, Task

_AHEAD = 3  # tasks handed to a worker at a time, so that it never waits while the catalog is written
_BYTES_PER_ALLOWANCE = 2**28  # with the default of two minutes, a little over 2 MB a second
# A worker keeps what it worked out of the pictures that it compared last. Each picture that it has of a pair is worth
# waiting behind this many tasks.
_WORTH_WAITING = 6
_PICTURES_REMEMBERED = 32
_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # there is a worker for each core already
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc would hand each photo's buffers back to the kernel, and take page faults for the next one's.
    "MALLOC_MMAP_THRESHOLD_": str(2**24),
    "MALLOC_TRIM_THRESHOLD_": str(2**25),
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # huge pages, for the network's weights and for large scans
}


@dataclass(eq=False)
class _Process:
    process: subprocess.Popen[bytes]
    pipe: Connection
    tasks: deque[tuple[Task, bool]] = field(default_factory=deque)  # each with whether it crashed a worker before
    compared: deque[int] = field(default_factory=lambda: deque(maxlen=_PICTURES_REMEMBERED))  # picture ids
    ready: bool = False
    since: float = field(default_factory=time.monotonic)

    def send_tasks(self, first: int) -> None:
        """Those from this place in the queue on, but never so many that the pipe could fill and block."""
        with suppress(OSError):  # a dead worker is noticed in `collect`
            for task, _ in islice(self.tasks, first, _AHEAD) if self.ready else ():
                self.pipe.send(task)


class Pool:
    def __init__(self, setup: Setup, size: int, seconds_per_task: float) -> None:
        self._setup, self._size, self._seconds_per_task = setup, size, seconds_per_task
        self._workers: list[_Process] = []
        self._retries: deque[tuple[Task, bool]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._retries) or any(worker.tasks for worker in self._workers)

    def has_room(self, waiting: int) -> bool:
        """The last few of the tasks `waiting` go only to idle workers, so that all finish together."""
        ahead = _AHEAD if waiting > _AHEAD * self._size else 1
        return len(self._workers) < self._size or any(len(worker.tasks) < ahead for worker in self._workers)

    def submit(self, task: Task, crashed_before: bool = False) -> None:
        if len(self._workers) < self._size and all(worker.tasks for worker in self._workers):
            self._workers.append(_start())
        ids = set(task.picture_ids if isinstance(task, Compare) else ())
        worker = min(self._workers, key=lambda one: len(one.tasks) - _WORTH_WAITING * len(ids & {*one.compared}))
        worker.compared += ids - {*worker.compared}
        if not worker.tasks:
            worker.since = time.monotonic()
        worker.tasks.append((task, crashed_before))
        worker.send_tasks(len(worker.tasks) - 1)

    def collect(self, timeout: float) -> list[tuple[Task, Any]]:
        """Finished tasks with their results, a `Failure` for any that a worker did not survive."""
        done: list[tuple[Task, Any]] = []
        answering = wait([worker.pipe for worker in self._workers], timeout)
        for worker in list(self._workers):
            if worker.pipe in answering:
                done += self._receive(worker)
            elif worker.ready and worker.tasks and time.monotonic() - worker.since > (limit := self._limit(worker)):
                done.append((worker.tasks.popleft()[0], Failure(f"reading it took over {limit:g} s")))
                self._retire(worker)
        while self._retries and self.has_room(len(self._retries)):
            self.submit(*self._retries.popleft())
        return done

    def resize(self, size: int) -> None:
        """Tasks of the workers that have to go are done again by the others."""
        self._size = size
        for worker in self._workers[size:]:
            self._retire(worker)

    def renew(self, setup: Setup) -> None:
        """Go on with other models. Tasks that are under way are done again."""
        self._setup = setup
        for worker in list(self._workers):
            self._retire(worker)

    def close(self) -> None:
        """Workers only compute, so they can be killed at any moment. The pool starts new ones when given a task."""
        for worker in list(self._workers):
            self._retire(worker)
        self._retries.clear()

    def _limit(self, worker: _Process) -> float:
        """The seconds that its task may take. Hashing an hour of video takes minutes on a card or a network."""
        task, _ = worker.tasks[0]
        size = task.file_stat.size if isinstance(task, Read) else 0
        return self._seconds_per_task * (1 + size // _BYTES_PER_ALLOWANCE)

    def _receive(self, worker: _Process) -> list[tuple[Task, Any]]:
        try:
            message = worker.pipe.recv()
        except EOFError, OSError:
            return self._after_crash(worker)
        worker.since = time.monotonic()
        if isinstance(message, PhotodError):
            raise message
        if worker.ready:
            task, _ = worker.tasks.popleft()
            worker.send_tasks(_AHEAD - 1)
            return [(task, message)]
        worker.ready = True
        with suppress(OSError):
            worker.pipe.send(self._setup)
        worker.send_tasks(0)
        return []

    def _after_crash(self, worker: _Process) -> list[tuple[Task, Any]]:
        failed: list[tuple[Task, Any]] = []
        if worker.tasks:
            task, crashed_before = worker.tasks.popleft()
            if crashed_before and not worker.ready:
                raise PhotodError("worker processes die as they start; the machine may be out of memory")
            if crashed_before:
                failed.append((task, Failure("it crashed the decoder")))
            else:
                self._retries.append((task, True))  # the kernel or a person may have killed the worker
        self._retire(worker)
        return failed

    def _retire(self, worker: _Process) -> None:
        worker.process.kill()
        with suppress(subprocess.TimeoutExpired):
            worker.process.wait(1)  # a read from a dead mount cannot be killed
        worker.pipe.close()
        self._workers.remove(worker)
        self._retries += worker.tasks


def _start() -> _Process:
    """A fresh interpreter. `multiprocessing` would run the caller's script again in it, and start a tracker too."""
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "photod.pipeline.serve", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=_WORKER_ENVIRONMENT | os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # out of reach of the terminal's Ctrl-C, which is the parent's to act on
        )
    return _Process(process, ours)
