"""Keeping the complaints of libtiff and LibRaw, which write straight to descriptor 2, off the terminal."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_STDERR = 2
_lock = threading.Lock()
_originals: list[int] = []  # one entry for each thread inside; the first holds the real descriptor


@contextmanager
def silenced_stderr(wanted: bool = True) -> Iterator[None]:
    """Silences the whole process, so it is only for the decoders that need it."""
    if not wanted:
        yield
        return
    with _lock:
        _originals.append(os.dup(_STDERR))
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, _STDERR)
        os.close(nowhere)
    try:
        yield
    finally:
        with _lock:
            original = _originals.pop()
            os.dup2(original, _STDERR)
            os.close(original)
