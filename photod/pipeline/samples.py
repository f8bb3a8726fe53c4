"""What a catalog has to teach each head: the user's tags, known orientations and verdicts on retakes."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from photod.catalog import retag_jobs, training_samples, user_tags
from photod.catalog.database import Catalog
from photod.classify.corrections import labels_of
from photod.classify.model import Model
from photod.classify.orientation import layout_of
from photod.classify.retraining.trial import with_shift
from photod.classify.tags import HEADS, LABELLED, ORIENTATION, TAGS
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.errors import UnreadablePhoto
from photod.features.backends import open_backend
from photod.features.description import turned
from photod.features.signature import features_from
from photod.learn.codebook import Array
from photod.media.previews import Previews
from photod.pipeline.models import origin_of
from photod.pipeline.retagging import evidence_of
from photod.pipeline.tasks import Setup

RETAKES = "retakes"
MOST_TAGGED = 200  # samples of each class of a head
MOST_VERDICTS = 2000
BY_USER, BY_CAMERA = 150, 40  # the newest photos of known orientation that are wanted as samples
MOST_PASSES = 100  # of the network in one run, since they are what takes time
MOST_LAYOUTS = 600


@dataclass(frozen=True)
class Sample:
    key: str  # changes with the label, so a correction that is reversed is fresh again
    features: Array
    label: int
    group: int


def gather_samples(catalog: Catalog, original: Setup) -> dict[str, list[Sample]]:
    """By head, for those that have any."""
    samples = _tagged(catalog, Model.from_bytes(original.heads))
    samples[ORIENTATION] = list(_oriented(catalog, original))
    samples[RETAKES] = [
        Sample(f"{a} {b} {alike:d}", np.array(measures), int(alike), a)
        for a, b, measures, alike in training_samples.judged_pairs(
            catalog, len(RetakeClassifier.from_bytes(original.retake_classifier).centre), MOST_VERDICTS
        )
    ]
    return {head: own for head, own in samples.items() if own}


def _tagged(catalog: Catalog, model: Model) -> dict[str, list[Sample]]:
    """With what the exposure and the second opinion add to each score, so that their mistakes are learned from too."""
    said = user_tags.samples(catalog, TAGS, MOST_TAGGED)
    batch = retag_jobs.batch_of(catalog, said)
    if not batch.picture_ids:
        return {}
    features = features_from([summary for summary, _ in batch.features])
    final = model.predict(features, evidence_of(catalog, batch))
    shifts = final.log_odds - final.bar - model.scenes.judge(features).log_odds
    rows = {picture_id: row for row, picture_id in enumerate(batch.picture_ids)}
    found: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    for picture_id in filter(rows.__contains__, said):
        for head, label in labels_of(said[picture_id]).items():
            own = with_shift(features[rows[picture_id]], shifts[HEADS.index(head), rows[picture_id]])
            found[head, label].append(Sample(f"{picture_id} {label}", own, label, picture_id))
    return {head: found[head, 0][-MOST_TAGGED:] + found[head, 1][-MOST_TAGGED:] for head in LABELLED}


def _oriented(catalog: Catalog, original: Setup) -> Iterator[Sample]:
    """Each photo upright, and at one other turn: the one that it lies at, if it needed correcting."""
    origin = origin_of(original)
    held = {(picture_id, degrees) for picture_id, degrees, _, _ in training_samples.layouts(catalog, origin)}
    wanted = [
        (picture_id, sha256, path, degrees)
        for picture_id, sha256, path, upright in training_samples.known_upright(catalog, BY_USER, BY_CAMERA)
        for degrees in (upright, 0 if upright else 90 * (1 + picture_id % 3))
        if (picture_id, degrees) not in held
    ]
    if wanted:
        training_samples.keep_layouts(catalog, origin, _layouts(original, wanted), MOST_LAYOUTS)
    for picture_id, degrees, upright, stored in training_samples.layouts(catalog, origin):
        label = (degrees - upright) // 90 % 4
        features = with_shift(np.frombuffer(stored, "<f2").astype(np.float32))
        yield Sample(f"{picture_id} {degrees} {label}", features, label, picture_id)


def _layouts(setup: Setup, wanted: list[tuple[int, str, str, int]]) -> list[tuple[int, int, bytes]]:
    backend, previews = open_backend(setup.features, setup.model_folder), Previews(setup.preview_cache_mb)
    orienter, layouts = Model.from_bytes(setup.heads).orientation, []
    for picture_id, sha256, path, degrees in wanted:
        with suppress(UnreadablePhoto):
            layout = layout_of(backend.describe(turned(previews.pixels(sha256, Path(path)), degrees)))
            layouts.append((picture_id, degrees, orienter.features(layout).astype("<f2").tobytes()))
        if len(layouts) == MOST_PASSES:
            break
    return layouts
