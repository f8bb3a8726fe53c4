from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, with_config, with_output
from photod.config import Config
from photod.errors import PhotodError

if TYPE_CHECKING:
    from photod.catalog.database import Catalog


@click.command("trash")
@click.option("--copies", is_flag=True, help="Move spare copies to the trash. Never edits or retakes.")
@click.option("--list", "listing", is_flag=True, help="List what is in the trash.")
@click.option("--restore", metavar="PATH", type=ANY_PATH, help="Bring back, to stay, the file or folder from PATH.")
@click.option("--empty", is_flag=True, help="Delete for good each file whose keeper is still intact.")
@click.option("--under", metavar="DIR", type=ANY_PATH, help="Only files in, or trashed from, this folder.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@with_output
@with_config
def command(
    config: Config,
    copies: bool,
    listing: bool,
    restore: Path | None,
    empty: bool,
    under: Path | None,
    yes: bool,
    output: str,
) -> None:
    """Set spare copies aside; list, restore or empty the trash.

    Files move to a hidden .photod-trash folder on their own file system, once they and their keeper have been checked
    against their hashes. A file that holds anything its keeper lacks is held back. `photod undo` reverses all but
    --empty.
    """
    from photod.actions.session import prepare
    from photod.catalog.database import open_catalog

    if copies + listing + bool(restore) + empty != 1:
        raise click.UsageError("Choose one of --copies, --list, --restore and --empty.")
    if output != "text" and not listing:
        raise click.UsageError(f"--{output} goes with --list.")
    if under and restore:
        raise click.UsageError("--restore takes a folder itself, without --under.")
    if under and copies and not under.is_dir():
        raise click.UsageError(f"--under: {click.format_filename(under)!r} is not a folder.")
    with open_catalog(config.catalog) as catalog:
        prepare(catalog, config)
        if copies:
            _trash_copies(catalog, config, under, yes)
        elif restore:
            _restore(catalog, config, restore)
        elif empty:
            _empty(catalog, config, under, yes)
        else:
            _list(catalog, under, output)


def _trash_copies(catalog: Catalog, config: Config, under: Path | None, yes: bool) -> None:
    from photod.actions.session import acting
    from photod.actions.trash import plan_copies, trash_copies
    from photod.text import counted, file_size
    from photod.ui.plans import confirm, list_reasons
    from photod.ui.progress import progress_bar

    plan = plan_copies(catalog, config, under)
    for spare in plan.going:
        list_reasons("trash", [(spare.member.path, f"keeping {spare.keeper.path}")])
        list_reasons("trash", [(path, f"with {spare.member.path.name}") for path in spare.companions])
    list_reasons("held ", plan.held)
    if plan.held:
        print(f"Held back {counted(len(plan.held), 'file')}; `photod review` lets you decide.")
    count = sum(1 + len(spare.companions) for spare in plan.going)
    if not count:
        print("There is nothing to trash.")
    elif yes or confirm(f"Move {counted(count, 'file')} to the trash?"):
        with acting(catalog, config, "trash copies (cut short)") as session, progress_bar("Trashing") as show:
            mover = trash_copies(session, plan.going, show)
            moved = counted(len(mover.moved), "file")
            session.conclude(f"trash {moved}" if mover.moved else None)
        list_reasons("held ", mover.held)
        if not mover.moved:
            raise PhotodError("nothing could be trashed")
        size = file_size(sum(entry.size for entry in mover.moved))
        print(f"Moved {moved} to the trash. `photod undo` reverses this; `photod trash --empty` frees {size}.")


def _restore(catalog: Catalog, config: Config, path: Path) -> None:
    from photod.actions.session import acting
    from photod.actions.trash import restore, to_restore
    from photod.text import counted

    with acting(catalog, config, "restore from the trash (cut short)") as session:
        entries = to_restore(catalog, path)
        problems = restore(session, entries)
        count = len(entries) - len(problems)
        session.conclude(f"restore {counted(count, 'file')}" if count else None)
    print(f"Restored {counted(count, 'file')}.")
    if problems:
        raise PhotodError("\n".join(problems))


def _empty(catalog: Catalog, config: Config, under: Path | None, yes: bool) -> None:
    from photod.actions.empty import Emptier
    from photod.actions.session import acting
    from photod.catalog import trash
    from photod.text import counted, file_size
    from photod.ui.plans import confirm, list_reasons
    from photod.ui.progress import progress_bar

    emptier = Emptier(catalog, config)
    with progress_bar("Checking keepers") as show:
        doomed, spared = emptier.sort(trash.contents(catalog, under), show)
    list_reasons("spared", spared)
    if spared:
        print(f"Spared {counted(len(spared), 'file')}. Scan a keeper that has moved, or use `photod trash --restore`.")
    size = file_size(sum(entry.size for entry in doomed))
    if not doomed:
        print("There is nothing to delete.")
    elif yes or confirm(f"Delete {counted(len(doomed), 'file')} ({size}) for good? This cannot be undone."):
        with acting(catalog, config), progress_bar("Deleting") as show:
            deleted, spared = emptier.delete(doomed, show)
        list_reasons("spared", spared)
        print(f"Deleted {counted(len(deleted), 'file')} ({file_size(sum(entry.size for entry in deleted))}).")


def _list(catalog: Catalog, under: Path | None, output: str) -> None:
    from photod.catalog import trash
    from photod.text import counted, file_size
    from photod.ui.listing import write_rows

    entries = trash.contents(catalog, under)
    size = file_size if output == "text" else int
    rows = (vars(entry) | {"path": entry.original_path, "size": size(entry.size)} for entry in entries)
    columns = ("trashed_at", "size", "path", "keeper_path")
    write_rows(rows, columns if output == "text" else (*columns, "trash_path"), output)
    if output == "text":
        print(f"The trash holds {counted(len(entries), 'file')} ({file_size(sum(entry.size for entry in entries))}).")
