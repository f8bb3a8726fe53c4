"""Saying what an action would do, asking, and saying what it did."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from photod.errors import PhotodError
from photod.text import printable


def list_reasons(label: str, reasons: Iterable[tuple[Path, str]]) -> None:
    for path, reason in reasons:
        print(f"{label}  {printable(path)}  ({printable(reason)})")


def confirm(question: str) -> bool:
    sys.stdout.flush()
    try:
        return click.confirm(question, err=True)
    except click.Abort:
        if sys.stdin.isatty():
            raise
        raise PhotodError("there was no answer, so nothing was done; --yes goes ahead without asking") from None
