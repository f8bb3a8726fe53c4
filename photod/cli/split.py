from pathlib import Path
from typing import TYPE_CHECKING

import click

from photod.cli._options import ANY_PATH, features_option, open_library, with_config
from photod.config import Config
from photod.errors import PhotodError
from photod.text import counted, printable
from photod.ui.plans import confirm, list_reasons
from photod.ui.progress import progress_bar

if TYPE_CHECKING:
    from photod.operations.sheets import SplitPlan


@click.command("split")
@click.argument(
    "scans", metavar="SCAN_OR_DIR...", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path)
)
@click.option("--to", metavar="DIR", type=ANY_PATH, help="Where the prints go.  [default: beside each sheet]")
@click.option("--picture", metavar="FILE", type=ANY_PATH, help="Draw the cuts, before asking.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@features_option
@with_config
def command(config: Config, scans: tuple[Path, ...], to: Path | None, picture: Path | None, yes: bool) -> None:
    """Cut the prints out of scanned sheets, straight and upright.

    Each becomes NAME-1.jpg, NAME-2.jpg and so on, at the scan's full resolution, with its date and notes. A lossless
    or 16-bit scan gives lossless files. The sheet is kept and is not cut twice, nothing is overwritten, and a file
    that is just a photo yields nothing. `photod undo` removes the prints again.
    """
    with open_library(config, create=True) as library:
        with progress_bar("Looking for prints") as show:
            plan = library.plan_split(scans, to=to, progress=show)
        _print_plan(plan)
        problems = list(plan.problems)
        if picture and plan.sheets:
            _draw(plan, picture)
        total = counted(sum(len(sheet.prints) for sheet in plan.sheets), "print")
        if not plan.sheets:
            print("There is nothing to split.")
        elif yes or confirm(
            f"Write {total} " + (f"to {printable(plan.folder)}?" if plan.folder else "beside the sheets?")
        ):
            with progress_bar("Cutting") as show:
                done = library.split(plan, progress=show)
            written = [path for paths in done.prints.values() for path in paths]
            for path in written:
                print(f"wrote  {printable(path)}")
            list_reasons("fails", done.problems)
            problems += done.problems
            if written:
                sheets = counted(len(done.prints), "sheet")
                print(f"Cut {counted(len(written), 'print')} from {sheets}. `photod undo` removes them.")
    if problems:
        raise PhotodError(f"{counted(len(problems), 'file')} could not be split")


def _print_plan(plan: SplitPlan) -> None:
    for sheet in plan.sheets:
        print(f"{printable(sheet.path)}: {counted(len(sheet.prints), 'print')}")
        for each in sheet.prints:
            turn = f", turned {each.rotation}°" if each.rotation else ""
            print(f"  {each.number:>2}  {each.size[0]} x {each.size[1]}, {abs(each.outline.skew):.1f}° askew{turn}")
    list_reasons("skips", ((path, "it has been split already") for path in plan.cut_before))
    list_reasons("skips", ((path, "a copy of a sheet above") for path in plan.repeated))
    list_reasons("fails", plan.problems)
    if plan.others:
        print(f"Left alone, being no sheet: {counted(plan.others, 'photo')}.")


def _draw(plan: SplitPlan, picture: Path) -> None:
    from photod.ui.cuts import MOST_SHEETS, draw_cuts
    from photod.ui.saving import save_picture

    save_picture(draw_cuts(plan.sheets), picture)
    which = f" of the first {MOST_SHEETS} sheets" if len(plan.sheets) > MOST_SHEETS else ""
    print(f"The cuts{which} are drawn in {printable(picture)}.")
