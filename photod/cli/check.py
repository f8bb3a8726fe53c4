import sys
from pathlib import Path

import click

from photod.cli._options import FOLDER, with_config, with_output
from photod.config import Config
from photod.errors import PhotodError


@click.command("check")
@click.argument("card", metavar="DIR", type=FOLDER)
@with_output
@with_config
def command(config: Config, card: Path, output: str) -> None:
    """Tell whether a card is safe to format.

    Lists each photo that has no identical copy in the library, reading both in full, and each file that photod cannot
    vouch for, such as a video. Exits 1 if there is any. The card is not catalogued.
    """
    from dataclasses import asdict

    from photod.catalog.database import open_catalog
    from photod.pipeline.card import check_card
    from photod.text import counted
    from photod.ui.listing import write_rows
    from photod.ui.progress import progress_bar

    with open_catalog(config.catalog) as catalog, progress_bar("Checking") as show:
        findings = list(check_card(catalog, card, show))
    if not findings:
        raise PhotodError(f"{card} holds no files; is the card mounted?")
    doubts = [finding for finding in findings if finding.verdict != "safe"]
    write_rows(map(asdict, doubts), ("verdict", "path", "detail"), output)
    if doubts:
        summary = f"Not safe to format: {len(doubts):,} of {counted(len(findings), 'file')} without a verified copy."
    else:
        summary = f"Safe to format: the library has a verified copy of every photo ({len(findings):,})."
    print(summary, file=sys.stdout if output == "text" else sys.stderr)
    sys.exit(bool(doubts))
