"""Running photod as users do, and measuring the whole process."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil


def photod(*words: object, catalog: Path, config: Path = Path(os.devnull)) -> list[str]:
    return [sys.executable, "-m", "photod", *map(str, words), "--catalog", str(catalog), "--config", str(config)]


def family_memory(pid: int) -> float:
    """Megabytes that a process and its children hold, with shared pages counted once."""
    total = 0
    with suppress(psutil.Error):
        for process in (parent := psutil.Process(pid), *parent.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return round(total / 1e6)


def seconds(command: list[str], **options: object) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, **options)
    if done.returncode:
        raise RuntimeError(f"{command}: {done.stderr.decode()}")
    return time.perf_counter() - start


def peak_memory(command: list[str]) -> float:
    """Sampling slows the command, so it is not timed."""
    process, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL, stdin=subprocess.DEVNULL), 0.0
    while process.poll() is None:
        peak = max(peak, family_memory(process.pid))
        time.sleep(0.1)
    return peak
