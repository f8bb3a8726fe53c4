from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, features_option, open_library, with_config
from photod.config import Config
from photod.errors import PhotodError
from photod.logs import start_logging
from photod.text import counted, file_size, printable
from photod.ui.plans import confirm, list_reasons
from photod.ui.progress import progress_bar

if TYPE_CHECKING:
    from photod.filing.plan import ImportPlan

_OTHERS_NAMED = 5


@click.command("import")
@click.argument("sources", metavar="SRC...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--into", metavar="DIR", type=ANY_PATH, help="The library's folder.  [default: the setting `library`]")
@click.option("--move", is_flag=True, help="Remove each source once its copy has been verified.")
@click.option("--dry-run", is_flag=True, help="List where each file would go, and stop.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@features_option
@with_config
def command(config: Config, sources: tuple[Path, ...], into: Path | None, move: bool, dry_run: bool, yes: bool) -> None:
    """File photos and videos into the library, by date.

    Each goes with its companions to DIR/2024/2024-05/, byte for byte, and is checked against its hash. Nothing is
    overwritten. What the library already holds, and what you have trashed, is skipped. `photod undo` reverses it.
    """
    start_logging()
    with open_library(config, create=True) as library:
        with progress_bar("Planning") as show:
            plan = library.plan_import(sources, into=into, progress=show)
        _print_plan(plan, dry_run)
        new, every = sum(transfer.is_new for transfer in plan.transfers), {each.source for each in plan.transfers}
        question = f"Copy {counted(new, 'file')}" + (f", and remove {counted(len(every), 'source')}?" if move else "?")
        if not dry_run and (yes or not (new or (move and every)) or confirm(question)):
            with progress_bar("Importing") as show:
                done = library.import_(plan, move=move, progress=show)
            list_reasons("stays", done.stayed)
            list_reasons("fails", done.problems[len(plan.problems) :])
            if done.copied or done.removed:
                removed = f", and removed {counted(done.removed, 'source')}" if move else ""
                copied = f"{counted(done.copied, 'file')} ({file_size(done.size)})"
                print(f"Copied and verified {copied}{removed}. `photod undo` reverses this.")
            elif not done.unfiled:
                print("There is nothing new to import.")
            if done.unfiled:
                raise PhotodError(f"{done.unfiled:,} not imported; put that right and run this again to finish")
    if plan.problems:
        raise PhotodError(f"{counted(len(plan.problems), 'file or folder', 'files or folders')} could not be read")


def _print_plan(plan: ImportPlan, each_file: bool) -> None:
    new = [transfer for transfer in plan.transfers if transfer.is_new]
    if each_file:
        for transfer in new:
            print(f"{printable(transfer.source)}  ->  {printable(transfer.target)}")
    else:
        for folder, count in sorted(Counter(transfer.target.parent for transfer in new).items()):
            print(f"{count:>7,}  {printable(folder)}")
    if new:
        renamed = sum(transfer.source.name != transfer.target.name for transfer in new)
        note = f"; {renamed:,} under another name, since their own is taken" if renamed else ""
        print(f"New: {counted(len(new), 'file')} ({file_size(sum(each.file_stat.size for each in new))}){note}.")
    if held := len({transfer.source for transfer in plan.transfers} - {transfer.source for transfer in new}):
        print(f"In the library already, or met twice here: {counted(held, 'file')}.")
    if plan.trashed:
        print(f"Skipped, since you have trashed them: {counted(len(plan.trashed), 'file')}.")
    if plan.others:
        names = ", ".join(path.name for path in plan.others[:_OTHERS_NAMED])
        more = ", ..." if len(plan.others) > _OTHERS_NAMED else ""
        print(f"Left, being no photo or video: {counted(len(plan.others), 'file')} ({printable(names)}{more}).")
    list_reasons("fails", plan.problems)
