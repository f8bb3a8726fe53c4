"""`train`: new heads from a folder of labelled photos. It needs no catalog."""

import os
from dataclasses import dataclass, fields
from pathlib import Path

from photod.classify import training
from photod.classify.labels import read_labels
from photod.classify.model import Model
from photod.classify.samples import samples_of
from photod.classify.teacher import prompt_directions
from photod.classify.training import FEWEST
from photod.classify.validation import Score, held_out_scores, scores_by_source
from photod.config import Config
from photod.errors import PhotodError
from photod.features.backends import open_backend
from photod.features.siglip import PictureTower, TextTower
from photod.features.weights import siglip_files
from photod.own_files import replacing
from photod.progress import Progress, tracked


@dataclass(frozen=True)
class Trained:
    scores: list[Score]
    kept: list[str]  # the heads with too few labels, which stay as shipped
    columns = tuple(field.name for field in fields(Score))


def train(config: Config, labels: Path, target: Path, validate: bool, teacher: bool, progress: Progress) -> Trained:
    rows, features = read_labels(labels), config.features or "network"
    _check_target(target)
    embed, prompts = None, {}
    if teacher:
        files = siglip_files(config.model_folder)
        prompts, embed = prompt_directions(TextTower(files).embed), PictureTower(files).embed
    samples = samples_of(tracked(rows, progress), open_backend(features, config.model_folder), embed)
    model, trained, kept = training.train(features, samples, prompts)
    if not trained:
        raise PhotodError(
            f"too few labels to train anything: orientation needs {FEWEST} upright photos, and a tag needs {FEWEST} "
            f"photos with it and {FEWEST} without, outside the test split"
        )
    with replacing(target) as file:
        file.write(model.to_bytes())
    sources = sorted({row.source for row in rows if not row.held_out}) if validate else []
    by_source = (scores_by_source(features, samples, prompts, source) for source in tracked(sources, progress))
    scores = [score for each in by_source for score in each]
    return Trained(sorted([*scores, *held_out_scores(model, samples)], key=lambda score: score.head), list(kept))


def _check_target(target: Path) -> None:
    """Before the long work. Only earlier heads are replaced: a slip on the command line could name a photo."""
    if not os.access(target.parent, os.W_OK) or not target.parent.is_dir():
        raise PhotodError(f"cannot write {target}: its folder is missing or read-only")
    if target.exists():
        try:
            Model.from_bytes(target.read_bytes() if target.is_file() else b"")
        except PhotodError as error:
            raise PhotodError(f"{target} exists and does not hold heads; name another file with --to") from error
