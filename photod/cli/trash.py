from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, open_library, with_config, with_output
from photod.config import Config
from photod.errors import PhotodError
from photod.text import counted, file_size, printable
from photod.ui.plans import confirm, list_reasons

if TYPE_CHECKING:
    from photod.catalog.trash import TrashEntry
    from photod.library import Library

_LOSSES_NAMED = 20  # the most personal come first


@click.command("trash")
@click.option("--copies", is_flag=True, help="Move plain copies to the trash. Never edits or retakes.")
@click.option("--merge", is_flag=True, help="First write the facts that only a copy has to its keeper's XMP sidecar.")
@click.option("--list", "listing", is_flag=True, help="List what is in the trash.")
@click.option("--restore", metavar="PATH", type=ANY_PATH, help="Bring back, to stay, the file or folder from PATH.")
@click.option("--empty", is_flag=True, help="Delete for good each file whose keeper still holds all that it does.")
@click.option("--under", metavar="DIR", type=ANY_PATH, help="Only files in, or trashed from, this folder.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@with_output
@with_config
def command(
    config: Config,
    copies: bool,
    merge: bool,
    listing: bool,
    restore: Path | None,
    empty: bool,
    under: Path | None,
    yes: bool,
    output: str,
) -> None:
    """Set copies aside; list, restore or empty the trash.

    Files move to a hidden .photod-trash folder on their own file system, once they and their keeper have been checked
    against their hashes. A file that holds anything its keeper lacks is held back. `photod undo` reverses all but
    --empty.
    """
    if copies + listing + bool(restore) + empty != 1:
        raise click.UsageError("Choose one of --copies, --list, --restore and --empty.")
    if merge and not copies:
        raise click.UsageError("--merge goes with --copies.")
    if output != "text" and not listing:
        raise click.UsageError(f"--{output} goes with --list.")
    if under and restore:
        raise click.UsageError("--restore takes a folder itself, without --under.")
    with open_library(config) as library:
        if copies:
            _trash_copies(library, under, merge, yes)
        elif restore:
            _restore(library, restore)
        elif empty:
            _empty(library, under, yes)
        else:
            _list(library, under, output)


def _trash_copies(library: Library, under: Path | None, merge: bool, yes: bool) -> None:
    from photod.actions.trash_checks import named
    from photod.ui.progress import progress_bar

    with progress_bar("Examining copies") as show:
        plan = library.plan_trash(under, merge=merge, progress=show)
    for candidate in plan.going:
        path = candidate.member.path
        if candidate.merge:
            facts = named(part.short_name for part in candidate.merge.carried)
            list_reasons("merge", [(candidate.merge.sidecar, f"from {path}: {facts}")])
        list_reasons("trash", [(path, f"keeping {candidate.keeper.path}")])
        list_reasons("trash", [(companion.path, f"with {path.name}") for companion in candidate.companions])
    list_reasons("held ", plan.held)
    if plan.held:
        print(f"Held back {counted(len(plan.held), 'file')}; `photod review` lets you decide.")
    if plan.mergeable:
        print(f"For {len(plan.mergeable):,} of them, --merge can try to write what they hold to the keeper's sidecar.")
    if not plan.going:
        print("There is nothing to trash.")
    elif yes or confirm(f"Move {counted(plan.file_count, 'file')} to the trash?"):
        with progress_bar("Trashing") as show:
            done = library.trash(plan, progress=show)
        list_reasons("held ", done.held)
        if done.sidecars:
            print(f"Wrote {counted(len(done.sidecars), 'sidecar')}.")
        if not done.moved:
            raise PhotodError("nothing could be trashed")
        moved, size = counted(len(done.moved), "file"), file_size(done.size)
        print(f"Moved {moved} to the trash. `photod undo` reverses this; `photod trash --empty` frees {size}.")


def _restore(library: Library, path: Path) -> None:
    done = library.restore(path)
    print(f"Restored {counted(len(done.paths), 'file')}.")
    if done.problems:
        raise PhotodError("\n".join(done.problems))


def _empty(library: Library, under: Path | None, yes: bool) -> None:
    from photod.actions.trash_checks import named
    from photod.ui.progress import progress_bar

    with progress_bar("Checking keepers") as show:
        plan = library.plan_emptying(under, progress=show)
    list_reasons("spared", plan.spared)
    if plan.spared:
        spared = counted(len(plan.spared), "file")
        print(f"Spared {spared}. Scan a keeper that has moved, or use `photod trash --restore`.")
    lossy = [deletion for deletion in plan.deletions if deletion.losses]
    for deletion in lossy:
        print(printable(f"Lost with {deletion.photo.original_path}: {named(deletion.losses, _LOSSES_NAMED)}."))
    warning = f" What is named above will be lost with {counted(len(lossy), 'photo')}." if lossy else ""
    if not plan.entries:
        print("There is nothing to delete.")
    elif yes or confirm(f"Delete {_amount(plan.entries)} for good?{warning} This cannot be undone."):
        with progress_bar("Deleting") as show:
            done = library.empty_trash(plan, progress=show)
        list_reasons("spared", done.spared)
        print(f"Deleted {_amount(done.deleted)}.")


def _list(library: Library, under: Path | None, output: str) -> None:
    from photod.ui.listing import write_rows

    entries = library.trashed(under)
    size = file_size if output == "text" else int
    rows = (vars(entry) | {"path": entry.original_path, "size": size(entry.size)} for entry in entries)
    columns = ("trashed_at", "size", "path", "keeper_path")
    write_rows(rows, columns if output == "text" else (*columns, "trash_path"), output)
    if output == "text":
        print(f"The trash holds {_amount(entries)}.")


def _amount(entries: list[TrashEntry]) -> str:
    return f"{counted(len(entries), 'file')} ({file_size(sum(entry.size for entry in entries))})"
