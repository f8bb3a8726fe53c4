import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from photod.cli._options import ANY_PATH, with_config, with_output
from photod.config import FEATURE_SETS, Config
from photod.errors import PhotodError

Item = TypeVar("Item")


@click.command("train")
@click.argument("labels", type=click.Path(exists=True, path_type=Path))
@click.option("--to", "target", type=ANY_PATH, default="heads.npz", show_default=True, help="The file to write.")
@click.option("--features", type=click.Choice(FEATURE_SETS), help="The features that the heads are for.")
@click.option("--quick", is_flag=True, help="Skip the validation, which trains again without each source.")
@with_output
@with_config
def command(config: Config, labels: Path, target: Path, quick: bool, output: str) -> None:
    """Train the orientation and tag heads on labelled photos.

    LABELS is a labels.csv beside a photos/ folder, or the folder that holds both. Prints the accuracy with each source
    left out in turn. The heads take effect once the config's `heads` names their file.
    """
    from dataclasses import asdict, fields

    from photod.classify.labels import read_labels
    from photod.classify.samples import samples_of
    from photod.classify.training import FEWEST, train
    from photod.classify.validation import Score, held_out_scores, scores_by_source
    from photod.features.backends import open_backend
    from photod.ui.listing import write_rows
    from photod.ui.text import printable

    rows, features = read_labels(labels), config.features or "network"
    _check_target(target)
    samples = samples_of(_counted("Describing", rows), open_backend(features, config.model_folder))
    model, trained, kept = train(features, samples)
    if not trained:
        raise PhotodError(
            f"too few labels to train anything: orientation needs {FEWEST} upright photos, and a tag needs {FEWEST} "
            f"photos with it and {FEWEST} without, outside the test split"
        )
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        (Path(scratch) / target.name).write_bytes(model.to_bytes())
        (Path(scratch) / target.name).replace(target)

    sources = [] if quick else sorted({row.source for row in rows if not row.held_out})
    scores = [score for each in _counted("Validating", sources) for score in scores_by_source(features, samples, each)]
    scores += held_out_scores(model, samples)
    write_rows(map(asdict, sorted(scores, key=lambda score: score.head)), [f.name for f in fields(Score)], output)
    if not scores and not quick:
        click.echo("No accuracy to show: that needs photos from several sources, or a test split.", err=True)
    if kept:
        click.echo(f"Too few labels, so kept as shipped: {', '.join(kept)}.", err=True)
    click.echo(f"Wrote {printable(target)}. To use it, name it as `heads` in the config.", err=True)


def _check_target(target: Path) -> None:
    """Before the long work. Only earlier heads are replaced: a slip on the command line could name a photo."""
    from photod.classify.model import Model

    if not os.access(target.parent, os.W_OK) or not target.parent.is_dir():
        raise PhotodError(f"cannot write {target}: its folder is missing or read-only")
    if target.exists():
        try:
            Model.from_bytes(target.read_bytes() if target.is_file() else b"")
        except PhotodError as error:
            raise PhotodError(f"{target} exists and does not hold heads; name another file with --to") from error


def _counted[Item](label: str, items: Sequence[Item]) -> Iterator[Item]:
    from photod.ui.progress import progress_bar

    with progress_bar(label) as show:
        for done, item in enumerate(items):
            show(done, len(items))
            yield item
