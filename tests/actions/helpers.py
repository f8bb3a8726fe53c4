"""Looking at the disk, and stopping a command part of the way through."""

import errno
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner

from photod.cli import photod

TRASH = ".photod-trash"
needs_exiftool = pytest.mark.skipif(shutil.which("exiftool") is None, reason="needs ExifTool")


def exiftool(path, *tags):
    output = subprocess.run(["exiftool", "-j", "-n", *(f"-{tag}" for tag in tags), path], capture_output=True).stdout
    return {key: value for key, value in json.loads(output)[0].items() if key != "SourceFile"}


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    return target


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def on_disk(library, trashed=False):
    """The hash of each file outside the trash, or inside it, by its name in the library."""
    return {
        library.name(path): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in library.folder.rglob("*")
        if path.is_file() and (TRASH in path.parts) == trashed
    }


def interrupted(library, step, *words, full_disk=False):
    """Run a command that is killed, or finds the disk full, at its nth step in the library. False if it got through."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if child:
        return os.waitpid(child, 0)[1] != 0
    left = step

    def count(event, arguments):
        nonlocal left
        changes = event in ("os.rename", "os.link", "os.remove", "os.mkdir", "os.utime")
        flushes = event == "open" and arguments[1] is None and not arguments[2] & os.O_NONBLOCK
        if (changes or flushes) and str(arguments[0]).startswith(str(library.folder)):
            left -= 1
            if left < 0 and not full_disk:
                os.kill(os.getpid(), signal.SIGKILL)
            if left < 0 and event not in ("open", "os.remove"):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    try:
        sys.addaudithook(count)
        CliRunner().invoke(photod, library.arguments(*words))
    finally:
        os._exit(left < 0)
