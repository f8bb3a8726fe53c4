import click

from photod.cli._options import open_library, with_config, with_output
from photod.config import Config
from photod.errors import PhotodError
from photod.text import counted, printable
from photod.ui.listing import write_rows


@click.command("undo")
@click.option("--list", "listing", is_flag=True, help="List what can be undone, newest first.")
@click.option("--skip", is_flag=True, help="Let the last action stand, so that the one before can be undone.")
@with_output
@with_config
def command(config: Config, listing: bool, skip: bool, output: str) -> None:
    """Reverse the last action; run it again for the one before.

    Nothing is overwritten. Where a file cannot be put back, the rest are, and the action stays to be tried again.
    """
    if listing and skip:
        raise click.UsageError("Choose one of --list and --skip.")
    if output != "text" and not listing:
        raise click.UsageError(f"--{output} goes with --list.")
    with open_library(config) as library:
        if listing:
            write_rows(map(vars, library.history()), ("done_at", "description"), output)
            return
        undone = library.undo(skip=skip)
    if undone.problems:
        advice = "Put that right and run `photod undo` again, or pass over it with `photod undo --skip`."
        raise PhotodError("\n".join([*undone.problems, advice]))
    print(f"{'Left as it is' if skip else 'Undid'}: {printable(undone.description)}.")
    if undone.deleted:
        print(f"{counted(undone.deleted, 'file')} cannot come back: the trash has been emptied since.")
