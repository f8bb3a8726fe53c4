"""Paths as SQLite text.

A file name need not be UTF-8, but text in the catalog must be, or other programs fail to read it. Each stray byte is
kept as one of the private-use characters U+EF80 to U+EFFF, and a name that holds those very characters has them
stored as bytes too, so that every path comes back as it was.
"""

import os
from pathlib import Path

_RESTORE = {0xEF00 + byte: 0xDC00 + byte for byte in range(128, 256)}
_STORE = {surrogate: chr(private) for private, surrogate in _RESTORE.items()} | {
    private: "".join(chr(0xEF00 + byte) for byte in chr(private).encode()) for private in _RESTORE
}


def stored(path: str | Path) -> str:
    text = os.fspath(path)
    return text if text.isascii() else text.translate(_STORE)


def restored_text(text: str) -> str:
    return text if text.isascii() else os.fsdecode(os.fsencode(text.translate(_RESTORE)))


def restored(text: str) -> Path:
    return Path(restored_text(text))


def span(folder: str | Path) -> tuple[str, str]:
    """Bounds for `path >= ? and path < ?` that hold for everything below a folder, and let SQLite use its index."""
    prefix = stored(folder).rstrip("/")
    return prefix + "/", prefix + "0"
