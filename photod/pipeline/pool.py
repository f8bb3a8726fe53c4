"""Worker processes, each on its own pipe, so that a decoder that crashes or hangs costs one task."""

import gc
import multiprocessing
import os
import signal
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from photod.errors import PhotodError
from photod.pipeline.tasks import Failure, Read, Setup, Task

_AHEAD = 3  # tasks handed to a worker at a time, so that it never waits while the catalog is written
_BYTES_PER_ALLOWANCE = 2**28  # with the default of two minutes, a little over 2 MB a second
_READY = "ready"


@dataclass(eq=False)
class _Process:
    process: BaseProcess
    pipe: Connection
    tasks: deque[tuple[Task, bool]] = field(default_factory=deque)  # each with whether it crashed a worker before
    ready: bool = False
    since: float = field(default_factory=time.monotonic)


class Pool:
    def __init__(self, setup: Setup, size: int, seconds_per_task: float) -> None:
        self._setup, self._size, self._patience = setup, size, seconds_per_task
        self._lanes: list[_Process] = []
        self._retries: deque[tuple[Task, bool]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._retries) or any(lane.tasks for lane in self._lanes)

    def has_room(self, waiting: int) -> bool:
        """The last few of the tasks `waiting` go only to idle workers, so that all finish together."""
        ahead = _AHEAD if waiting > _AHEAD * self._size else 1
        return len(self._lanes) < self._size or any(len(lane.tasks) < ahead for lane in self._lanes)

    def submit(self, task: Task, crashed_before: bool = False) -> None:
        if len(self._lanes) < self._size and all(lane.tasks for lane in self._lanes):
            self._lanes.append(self._start())
        lane = min(self._lanes, key=lambda lane: len(lane.tasks))
        if not lane.tasks:
            lane.since = time.monotonic()
        lane.tasks.append((task, crashed_before))
        if lane.ready:
            with suppress(OSError):  # a dead worker is noticed in `collect`
                lane.pipe.send(task)

    def collect(self, timeout: float) -> list[tuple[Task, Any]]:
        """Finished tasks with their results, a `Failure` for any that a worker did not survive."""
        done: list[tuple[Task, Any]] = []
        answering = wait([lane.pipe for lane in self._lanes], timeout)
        for lane in list(self._lanes):
            if lane.pipe in answering:
                done += self._receive(lane)
            elif lane.ready and lane.tasks and time.monotonic() - lane.since > (limit := self._limit(lane.tasks[0][0])):
                done.append((lane.tasks.popleft()[0], Failure(f"reading it took over {limit:g} s")))
                self._retire(lane)
        while self._retries and self.has_room(len(self._retries)):
            self.submit(*self._retries.popleft())
        return done

    def resize(self, size: int) -> None:
        """Tasks of the workers that have to go are done again by the others."""
        self._size = size
        for lane in self._lanes[size:]:
            self._retire(lane)

    def renew(self, setup: Setup) -> None:
        """Go on with other models. Tasks that are under way are done again."""
        self._setup = setup
        for lane in list(self._lanes):
            self._retire(lane)

    def close(self) -> None:
        """Workers only compute, so they can be killed at any moment. The pool starts new ones when given a task."""
        for lane in list(self._lanes):
            self._retire(lane)
        self._retries.clear()

    def _limit(self, task: Task) -> float:
        """The seconds that a task may take. Hashing an hour of video takes minutes on a card or a network."""
        size = task.file_stat.size if isinstance(task, Read) else 0
        return self._patience * (1 + size // _BYTES_PER_ALLOWANCE)

    def _start(self) -> _Process:
        context = multiprocessing.get_context("spawn")  # the daemon has threads, which a fork would leave half-copied
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        theirs.close()
        return _Process(process, ours)

    def _receive(self, lane: _Process) -> list[tuple[Task, Any]]:
        try:
            message = lane.pipe.recv()
        except EOFError, OSError:
            return self._after_crash(lane)
        lane.since = time.monotonic()
        if isinstance(message, PhotodError):
            raise message
        if lane.ready:
            return [(lane.tasks.popleft()[0], message)]
        lane.ready = message == _READY
        with suppress(OSError):
            for reply in [task for task, _ in lane.tasks] if lane.ready else [self._setup]:
                lane.pipe.send(reply)
        return []

    def _after_crash(self, lane: _Process) -> list[tuple[Task, Any]]:
        failed: list[tuple[Task, Any]] = []
        if lane.tasks:
            task, crashed_before = lane.tasks.popleft()
            if crashed_before and not lane.ready:
                raise PhotodError("worker processes die as they start; the machine may be out of memory")
            if crashed_before:
                failed.append((task, Failure("it crashed the decoder")))
            else:
                self._retries.append((task, True))  # the kernel or a person may have killed the worker
        self._retire(lane)
        return failed

    def _retire(self, lane: _Process) -> None:
        lane.process.kill()
        lane.process.join(1)  # a read from a dead mount cannot be killed
        lane.pipe.close()
        self._lanes.remove(lane)
        self._retries += lane.tasks


def _serve(pipe: Connection) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # these reach the whole process group, and are the parent's to act on
    from photod.pipeline.worker import Worker

    with suppress(EOFError, ConnectionError):
        pipe.send("imported")
        worker = Worker(pipe.recv())
        gc.freeze()  # or each sweep would walk all that was imported
        pipe.send(_READY)
        while True:
            task = pipe.recv()
            try:
                result = worker(task)
            except PhotodError as error:  # a model that cannot be loaded is no fault of the picture
                result = error
            except Exception as error:  # one odd picture must not stop an import
                result = Failure(f"it could not be analysed ({type(error).__name__}: {error})")
            pipe.send(result)
    os._exit(0)
