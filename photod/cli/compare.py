from dataclasses import asdict
from pathlib import Path

import click

from photod.cli._options import ANY_PATH, FILE, features_option, open_library, with_config, with_output
from photod.config import Config
from photod.library import Library

_NO_BETTER = {
    "equal": "neither: every pixel is equal",
    "neither": "neither: each has something that the other lacks",
    "unknown": "cannot be told",
}


@click.command("compare")
@click.argument("a", type=FILE)
@click.argument("b", type=FILE)
@click.option("--picture", metavar="FILE", type=ANY_PATH, help="Draw the alignment and the change areas.")
@features_option
@with_output
@with_config
def command(config: Config, a: Path, b: Path, picture: Path | None, output: str) -> None:
    """Say whether two photos are duplicates, and why. They need not be in the catalog."""
    from photod.ui.listing import write_facts, write_rows
    from photod.ui.saving import save_picture

    if config.catalog.exists():
        with open_library(config) as library:
            compared = library.compare(a, b)
    else:
        compared = Library.compare_without_catalog(a, b, config=config)
    verdict = compared.verdict

    if output == "text":
        turn = f"{verdict.turn}° clockwise" if verdict.turn else None
        facts = [("verdict", verdict.kind or "not duplicates"), ("change", verdict.change), ("turn", turn)]
        facts += [("better picture", str(compared.better or _NO_BETTER[verdict.better]))] if verdict.better else []
        write_facts(
            [*facts, ("score", f"{verdict.score:.2f}"), *((each.stage, each.finding) for each in verdict.evidence)]
        )
    else:
        evidence = [asdict(each) if output == "json" else f"{each.stage}: {each.finding}" for each in verdict.evidence]
        row: dict[str, object] = {"path_a": a, "path_b": b, "kind": verdict.kind, "score": round(verdict.score, 3)}
        row |= {"change": verdict.change, "turn": verdict.turn, "better": compared.better, "evidence": evidence}
        write_rows([row], list(row), output)
    if picture:
        save_picture(compared.drawing(), picture)
