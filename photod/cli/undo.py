import click

from photod.cli._options import with_config, with_output
from photod.config import Config
from photod.errors import PhotodError


@click.command("undo")
@click.option("--list", "listing", is_flag=True, help="List what can be undone, newest first.")
@click.option("--skip", is_flag=True, help="Let the last action stand, so that the one before can be undone.")
@with_output
@with_config
def command(config: Config, listing: bool, skip: bool, output: str) -> None:
    """Reverse the last action; run it again for the one before.

    Nothing is overwritten. Where a file cannot be put back, the rest are, and the action stays to be tried again.
    """
    from photod.actions.session import acting
    from photod.actions.undo import undo
    from photod.catalog import journal
    from photod.catalog.database import open_catalog
    from photod.pipeline.catch_up import catch_up, catching_up
    from photod.ui.listing import write_rows
    from photod.ui.text import counted, printable

    if listing and skip:
        raise click.UsageError("Choose one of --list and --skip.")
    if output != "text" and not listing:
        raise click.UsageError(f"--{output} goes with --list.")
    with open_catalog(config.catalog) as catalog:
        if listing:
            write_rows(map(vars, journal.newest_first(catalog)), ("done_at", "description"), output)
            return
        with acting(catalog, config):
            if (action := next(iter(journal.newest_first(catalog, 1)), None)) is None:
                raise PhotodError("there is nothing to undo")
            if skip:
                journal.drop(catalog, action.id)
                print(f"Left as it is: {printable(action.description)}.")
                return
            with catching_up(catalog, config):
                undone = undo(catalog, action)
                catch_up(catalog, config, undone.changed)
    if undone.problems:
        advice = "Put that right and run `photod undo` again, or pass over it with `photod undo --skip`."
        raise PhotodError("\n".join([*undone.problems, advice]))
    print(f"Undid: {printable(action.description)}.")
    if undone.deleted:
        print(f"{counted(undone.deleted, 'file')} cannot come back: the trash has been emptied since.")
