import click

from photod.cli._options import open_library, with_config, with_output
from photod.config import Config
from photod.ui.progress import progress_bar


@click.command("retrain")
@click.option("--rollback", is_flag=True, help="Go back to the version before the one in force.")
@click.option("--list", "listing", is_flag=True, help="List the versions, with the scores of each head that was tried.")
@with_output
@with_config
def command(config: Config, rollback: bool, listing: bool, output: str) -> None:
    """Learn from your corrections to tags, rotations and duplicates.

    A head is replaced only if its update does better on corrections that were held back from it, and has not
    forgotten the general case. Photos are then tagged again from their stored features; your own tags stay. The
    daemon does this every night.
    """
    from photod.ui.learning import write_trials, write_versions

    if rollback and listing:
        raise click.UsageError("Choose one of --rollback and --list.")
    if output != "text" and not listing:
        raise click.UsageError(f"--{output} goes with --list.")
    with open_library(config) as library:
        if listing:
            write_versions(library.model_versions(), output)
            return
        if rollback:
            with progress_bar("Tagging") as show:
                withdrawn, active = library.roll_back(progress=show)
            now = f"version {active} is" if active else "the original models are"
            print(f"Rolled back version {withdrawn}; {now} in force.")
            return
        with progress_bar("Retraining") as show:
            outcome = library.retrain(progress=show)
    if outcome is None:
        print("There is nothing new to learn from.")
    elif not outcome.trials:
        print("The models get too few of the new samples wrong to learn from them yet.")
    else:
        write_trials(map(vars, outcome.trials))
        if outcome.version:
            print(f"Version {outcome.version} is in force. `photod retrain --rollback` goes back.")
        else:
            print("No update did better, so the models stay as they are. More corrections may change that.")
