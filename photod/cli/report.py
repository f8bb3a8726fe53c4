from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, with_config, with_output
from photod.cli._scope import with_group_scope
from photod.config import Config

if TYPE_CHECKING:
    from photod.catalog.selection import Scope

_FIRST = {"text": 50, "html": 500}


@click.command("report")
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="At most N groups (50 as text, 500 in HTML).")
@click.option("--all", "everything", is_flag=True, help="Every group, as --json and --csv give without --limit.")
@click.option("--html", metavar="FILE", type=ANY_PATH, help="Write a self-contained page with thumbnails.")
@with_group_scope
@with_output
@with_config
def command(config: Config, scope: Scope, limit: int | None, everything: bool, html: Path | None, output: str) -> None:
    """List the groups of duplicates, each with its keeper and why.

    Copies come first, then similar shots, each by the space to be won. A filter selects the groups with at least one
    file that passes it. --json and --csv give a row for each file.
    """
    from photod.catalog import selection
    from photod.catalog.database import open_catalog
    from photod.duplicates.groups import regroup
    from photod.service.lock import running_daemon
    from photod.ui import report
    from photod.ui.listing import write_rows

    if html and output != "text":
        raise click.UsageError("Choose one of --html, --json and --csv.")
    if limit and everything:
        raise click.UsageError("Choose one of --limit and --all.")
    with open_catalog(config.catalog) as catalog:
        if running_daemon(config.catalog) is None:
            regroup(catalog, config)  # the preferred folders may have changed
        if notice := report.unfinished(catalog):
            click.echo(notice, err=output != "text")
        most = -1 if everything else limit or _FIRST.get("html" if html else output, -1)
        ids, totals = selection.survey(catalog, scope, most)
        groups = selection.loaded(catalog, ids)
        if html:
            from photod.ui.page import write_page

            write_page(html, catalog, config, groups, totals)
        elif output == "text":
            for line in report.lines(catalog, groups, totals):
                print(line)
        else:
            write_rows(report.rows(catalog, groups), report.COLUMNS, output)
