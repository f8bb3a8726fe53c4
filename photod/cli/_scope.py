"""The options that narrow a command to some groups or dates."""

from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from photod.cli._options import FOLDER, Command
from photod.errors import PhotodError

under_option = click.option("--under", metavar="DIR", type=FOLDER, help="Only in this folder, or below it.")


def with_dates(command: Command) -> Command:
    """Adds --from and --to, and passes `scope`."""

    @wraps(command)
    def run(first: str | None, last: str | None, **arguments: Any) -> Any:
        from photod.catalog.selection import Scope
        from photod.organize.dates import parse_period

        try:
            since = None if first is None else parse_period(first).start
            before = None if last is None else parse_period(last).end
        except PhotodError as error:
            raise click.UsageError(str(error)) from error
        if since and before and since >= before:
            raise click.UsageError("--to is earlier than --from.")
        return command(scope=Scope(since=since, before=before), **arguments)

    first = click.option("--from", "first", metavar="DATE", help="Taken in or after, say, 2019 or 'May 2024'.")
    last = click.option("--to", "last", metavar="DATE", help="Taken in or before this year, month or day.")
    return first(last(run))


def with_group_scope(command: Command) -> Command:
    """Adds --kind, --under, --from and --to, and passes `scope`."""

    @wraps(command)
    def run(scope: Any, kind: str | None, under: Path | None, **arguments: Any) -> Any:
        return command(scope=replace(scope, kind=kind, under=under), **arguments)

    kinds = click.Choice(("copy", "similar"), case_sensitive=False)
    kind = click.option("--kind", type=kinds, help="Only copies, or only edits and retakes.")
    return kind(under_option(with_dates(run)))
