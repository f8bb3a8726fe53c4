from pathlib import Path
from typing import Any

import click

from photod.cli._options import ANY_PATH, open_library, with_config, with_output
from photod.cli._scope import with_group_scope
from photod.config import Config
from photod.ui.listing import write_rows

_FIRST = {"text": 50, "html": 500}


@click.command("report")
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="At most N groups (50 as text, 500 in HTML).")
@click.option("--all", "everything", is_flag=True, help="Every group, as --json and --csv give without --limit.")
@click.option("--html", metavar="FILE", type=ANY_PATH, help="Write a self-contained page with thumbnails.")
@with_group_scope
@with_output
@with_config
def command(config: Config, limit: int | None, everything: bool, html: Path | None, output: str, **scope: Any) -> None:
    """List the groups of duplicates, each with its keeper and why.

    Copies come first, then similar shots, each by the space to be won. A filter selects the groups with at least one
    file that passes it. --json and --csv give a row for each file.
    """
    from photod.ui import report

    if html and output != "text":
        raise click.UsageError("Choose one of --html, --json and --csv.")
    if limit and everything:
        raise click.UsageError("Choose one of --limit and --all.")
    with open_library(config) as library:
        found = library.report(limit=None if everything else limit or _FIRST.get("html" if html else output), **scope)
        if notice := report.unfinished(found.backlog):
            click.echo(notice, err=output != "text")
        if html:
            from photod.web.report_file import write_report

            write_report(html, library, found)
        elif output == "text":
            for line in report.lines(found):
                print(line)
        else:
            write_rows(report.rows(found), report.COLUMNS, output)
