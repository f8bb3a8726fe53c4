from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path

import click

from photod.cli._options import ANY_PATH, FILE, features_option, with_config, with_output
from photod.config import Config
from photod.errors import PhotodError, UnreadablePhoto


@click.command("compare")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@click.option("--picture", metavar="FILE", type=ANY_PATH, help="Draw the alignment and the change areas.")
@features_option
@with_output
@with_config
def command(config: Config, a: Path, b: Path, picture: Path | None, output: str) -> None:
    """Say whether two photos are duplicates, and why. They need not be in the catalog."""
    from photod.catalog.database import open_catalog
    from photod.classify.model import Model
    from photod.duplicates.compare import Judge
    from photod.duplicates.drawing import draw_comparison
    from photod.duplicates.retake_classifier import RetakeClassifier
    from photod.duplicates.uncatalogued import read_for_comparison
    from photod.features.backends import open_backend
    from photod.media.previews import Previews
    from photod.pipeline.models import current_setup
    from photod.ui.listing import write_facts, write_rows
    from photod.ui.saving import save_picture

    with open_catalog(config.catalog) if config.catalog.exists() else nullcontext() as catalog:
        setup = current_setup(catalog, config)
    backend, model = open_backend(setup.features, setup.model_folder), Model.from_bytes(setup.heads)
    shots = []
    for path in (a, b):
        try:
            shots.append(read_for_comparison(path, backend, model))
        except UnreadablePhoto as error:
            raise PhotodError(f"{path} could not be read: {error}") from error
    previews = Previews(setup.preview_cache_mb)
    judge = Judge(
        backend,
        model,
        RetakeClassifier.from_bytes(setup.decision),
        lambda shot: previews.pixels(shot.sha256, shot.path),
    )
    comparison = judge.examine(*shots)
    verdict = comparison.verdict

    if output == "text":
        turn = f"{verdict.turn}° clockwise" if verdict.turn else None
        facts = [("verdict", verdict.kind or "not duplicates"), ("change", verdict.change), ("turn", turn)]
        write_facts(
            [*facts, ("score", f"{verdict.score:.2f}"), *((each.stage, each.finding) for each in verdict.evidence)]
        )
    else:
        evidence = [asdict(each) if output == "json" else f"{each.stage}: {each.finding}" for each in verdict.evidence]
        row: dict[str, object] = {"path_a": a, "path_b": b, "kind": verdict.kind, "score": round(verdict.score, 3)}
        row |= {"change": verdict.change, "turn": verdict.turn, "evidence": evidence}
        write_rows([row], list(row), output)
    if picture:
        swapped = shots[0].sha256 > shots[1].sha256
        save_picture(draw_comparison(comparison.views, comparison.alignment, swapped), picture)
