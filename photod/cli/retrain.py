import click

from photod.cli._options import with_config, with_output
from photod.config import Config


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
    from photod.catalog import model_versions
    from photod.catalog.database import open_catalog
    from photod.ui.learning import write_trials, write_versions

    if rollback and listing:
        raise click.UsageError("Choose one of --rollback and --list.")
    if output != "text" and not listing:
        raise click.UsageError(f"--{output} goes with --list.")
    with open_catalog(config.catalog) as catalog:
        if listing:
            write_versions(model_versions.newest_first(catalog), output)
            return
        from photod.duplicates.groups import regroup
        from photod.pipeline.retagging import retag
        from photod.pipeline.retraining import retrain, roll_back
        from photod.ui.progress import progress_bar

        if rollback:
            withdrawn, active = roll_back(catalog, config)
            now = f"version {active} is" if active else "the original models are"
            message = f"Rolled back version {withdrawn}; {now} in force."
        elif (outcome := retrain(catalog, config)) is None:
            message = "There is nothing new to learn from."
        elif not outcome.trials:
            message = "The models get too few of the new samples wrong to learn from them yet."
        else:
            write_trials(map(vars, outcome.trials))
            message = "No update did better, so the models stay as they are. More corrections may change that."
            if outcome.version:
                message = f"Version {outcome.version} is in force. `photod retrain --rollback` goes back."
        with progress_bar("Tagging") as show:
            retag(catalog, config, show)
        regroup(catalog, config)
    print(message)
