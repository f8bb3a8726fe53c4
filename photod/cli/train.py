from pathlib import Path

import click

from photod.cli._options import ANY_PATH, with_config, with_output
from photod.config import FEATURE_SETS, Config
from photod.library import Library
from photod.text import printable
from photod.ui.listing import write_rows
from photod.ui.progress import progress_bar


@click.command("train")
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--to", "target", type=ANY_PATH, default="heads.npz", show_default=True, help="The file to write.")
@click.option("--features", type=click.Choice(FEATURE_SETS), help="The features that the heads are for.")
@click.option("--quick", is_flag=True, help="Skip the validation, which trains again without each source.")
@click.option("--teacher", is_flag=True, help="Let SigLIP fill empty labels, and give a second opinion after `index`.")
@with_output
@with_config
def command(config: Config, labels: Path, target: Path, quick: bool, teacher: bool, output: str) -> None:
    """Train the orientation and tag heads on labelled photos.

    LABELS is a labels.csv beside a photos/ folder, or the folder that holds both. Prints the accuracy with each source
    left out in turn. The heads take effect once the config's `heads` names their file.
    """
    with progress_bar("Training") as show:
        done = Library.train(labels, target, config=config, validate=not quick, teacher=teacher, progress=show)
    write_rows(map(vars, done.scores), done.columns, output)
    if not done.scores and not quick:
        click.echo("No accuracy to show: that needs photos from several sources, or a test split.", err=True)
    if done.kept:
        click.echo(f"Too few labels, so kept as shipped: {', '.join(done.kept)}.", err=True)
    click.echo(f"Wrote {printable(target)}. To use it, name it as `heads` in the config.", err=True)
