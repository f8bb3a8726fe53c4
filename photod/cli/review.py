import sys
from typing import Any

import click

from photod.cli._options import open_library, with_config
from photod.cli._scope import with_group_scope
from photod.config import Config
from photod.errors import PhotodError
from photod.text import printable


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
    _prepare_terminal()

    from photod.ui.report import unfinished
    from photod.ui.review.app import ReviewScreen

    with open_library(config) as library, library.review(restart=restart, **narrowed) as review:
        if review.marks is None:
            print(unfinished(review.backlog) or "There is nothing to review.")
            return
        app = ReviewScreen(review, blocks)
        app.run()
    for outcome in review.outcomes:
        for problem in outcome.result().problems:
            print(printable(problem))
    print(review.summary())
    sys.exit(app.return_code)


def _prepare_terminal() -> None:
    import logging
    import termios

    if not all(termios.tcgetwinsize(sys.stdout)):  # as on a serial line, and in some containers
        termios.tcsetwinsize(sys.stdout, (24, 80))
    logging.getLogger("textual_image").setLevel(logging.ERROR)  # it warns of each terminal that does not answer
    # Textual draws on standard error, which is shut while a RAW or TIFF file is decoded.
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
