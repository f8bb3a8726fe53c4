import sys
from contextlib import closing
from typing import Any

import click

from photod.cli._options import with_config
from photod.cli._scope import with_group_scope
from photod.config import Config
from photod.errors import PhotodError
from photod.operations.arguments import scope_of


@click.command("review")
@click.option("--restart", is_flag=True, help="Show the groups that were skipped too.")
@click.option("--blocks", is_flag=True, help="Draw in coloured blocks, whatever the terminal says that it can show.")
@with_group_scope
@with_config
def command(config: Config, restart: bool, blocks: bool, **narrowed: Any) -> None:
    """Go through the duplicates on a full screen, a key for each decision.

    Enter keeps the keeper and moves the others to the trash; ? lists the keys. It resumes where it stopped, and may
    run while the daemon does.
    """
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PhotodError("review needs a terminal; `photod report` prints the same groups")
    scope = scope_of(**narrowed)
    _prepare_terminal()

    from photod.actions.session import prepare
    from photod.catalog.database import open_catalog
    from photod.catalog.overview import backlog
    from photod.text import printable
    from photod.ui.report import unfinished
    from photod.ui.review.app import Review
    from photod.ui.review.queue import Queue
    from photod.ui.review.writer import ReviewWriter

    with open_catalog(config.catalog) as catalog:
        prepare(catalog, config)
        with closing(Queue(catalog, config, scope, restart)) as queue, closing(ReviewWriter(config)) as writer:
            if not queue:
                print(unfinished(backlog(catalog)) or "There is nothing to review.")
                return
            app = Review(catalog, config, queue, writer, blocks)
            app.run()
    for _, outcome in app.history:
        for problem in outcome.result().problems:
            print(printable(problem))
    print(app.summary())
    sys.exit(app.return_code)


def _prepare_terminal() -> None:
    import logging
    import termios

    if not all(termios.tcgetwinsize(sys.stdout)):  # as on a serial line, and in some containers
        termios.tcsetwinsize(sys.stdout, (24, 80))
    logging.getLogger("textual_image").setLevel(logging.ERROR)  # it warns of each terminal that does not answer
    # Textual draws on standard error, which is shut while a RAW or TIFF file is decoded.
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
