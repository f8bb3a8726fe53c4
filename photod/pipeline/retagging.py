"""Bringing the catalog into line with its taught tags and its models, from stored features alone."""

from collections.abc import Iterable
from dataclasses import replace
from operator import itemgetter

from photod.catalog import model_versions, pending, pictures, retag_jobs, taught
from photod.catalog.database import Catalog
from photod.catalog.pending import Stage
from photod.catalog.retag_jobs import Batch, RetagJob
from photod.classify.calibration import TagEvidence
from photod.classify.model import Model
from photod.classify.taught.rules import Rule, rule_from_bytes
from photod.config import Config
from photod.duplicates.retake_classifier import RetakeClassifier
from photod.features.signature import Signature
from photod.features.word_embedding import word_embeddings_from
from photod.pipeline.models import adopt_models, current_setup
from photod.progress import Progress, silent

NEAR_MISS = 0.2
_SUMMARIES, _GRIDS = 2048, 128  # in a batch


def retag(catalog: Catalog, config: Config, progress: Progress = silent) -> None:
    """Do the jobs that are owed. Features are judged outside transactions, so other writers get their turn."""
    while step := retag_jobs.owed(catalog):
        if step.tag != retag_jobs.MODELS:
            _apply_taught(catalog, step, progress)
        elif not _apply_models(catalog, config, step, progress):
            return
    while picture_ids := pending.waiting(catalog, Stage.RETAG, _SUMMARIES):
        with catalog.transaction():
            _retag_indexed(catalog, config, retag_jobs.batch_of(catalog, picture_ids))
            pending.finish(catalog, Stage.RETAG, picture_ids)


def _retag_indexed(catalog: Catalog, config: Config, batch: Batch) -> None:
    """Judge pictures again now that they have a word embedding."""
    model = Model.from_bytes(current_setup(catalog, config).heads)
    retag_jobs.write_tags(catalog, batch.picture_ids, _built_in_tags(catalog, model, batch))
    for tag in taught.libraries(catalog) if batch.picture_ids else ():
        if (stored := taught.rule(catalog, tag)) and not (rule := rule_from_bytes(stored)).needs_grid:
            _write_taught(catalog, tag, _chances(catalog, rule, batch))


def evidence_of(catalog: Catalog, batch: Batch) -> TagEvidence:
    """The pictures' exposure settings, and the word embeddings of those that are indexed."""
    known = pictures.load(catalog, batch.picture_ids)
    embeddings = [word_embeddings_from([stored])[0] if stored else None for stored in batch.word_embeddings]
    return TagEvidence.of([known[picture_id].metadata for picture_id in batch.picture_ids], embeddings)


def _built_in_tags(catalog: Catalog, model: Model, batch: Batch) -> retag_jobs.Tags:
    batch = retag_jobs.by_prints(catalog, batch)
    found = zip(batch.picture_ids, model.tags(_signatures(batch), evidence_of(catalog, batch)), strict=True)
    return _highest(((picture_id, tag), chance) for picture_id, tags in found for tag, chance in tags.items())


def _chances(catalog: Catalog, rule: Rule, batch: Batch) -> dict[int, float]:
    batch = retag_jobs.by_prints(catalog, batch)
    chances = rule.chances(_signatures(batch), batch.word_embeddings).astype(float).round(3).tolist()
    return _highest(zip(batch.picture_ids, chances, strict=True))


def _highest[Key](chances: Iterable[tuple[Key, float]]) -> dict[Key, float]:
    """A sheet has the chance of the likeliest of its prints."""
    return dict(sorted(chances, key=itemgetter(1)))


def _write_taught(catalog: Catalog, tag: str, chances: dict[int, float]) -> None:
    given = {(picture_id, tag): chance for picture_id, chance in chances.items() if chance >= 0.5}
    near = {picture_id: chance for picture_id, chance in chances.items() if NEAR_MISS <= chance < 0.5}
    retag_jobs.write_tags(catalog, chances, given, tag)
    retag_jobs.write_near_misses(catalog, chances, tag, near)


def _apply_taught(catalog: Catalog, step: RetagJob, progress: Progress) -> None:
    if (stored := taught.rule(catalog, step.tag)) is None:
        return  # forgotten this very moment
    rule = rule_from_bytes(stored)
    for batch in retag_jobs.batches(catalog, step.serial, _GRIDS if rule.needs_grid else _SUMMARIES, rule.needs_grid):
        chances = _chances(catalog, rule, batch)
        with catalog.transaction():
            if not retag_jobs.advance(catalog, step, batch.last_serial):
                return
            _write_taught(catalog, step.tag, chances)
        step = replace(step, serial=batch.last_serial)
        progress(step.serial, retag_jobs.last_serial(catalog))


def _apply_models(catalog: Catalog, config: Config, step: RetagJob, progress: Progress) -> bool:
    """False where a process with other models has taken the catalog over meanwhile, and will finish the job."""
    setup, name = adopt_models(catalog, config)
    model, retake_classifier = Model.from_bytes(setup.heads), RetakeClassifier.from_bytes(setup.retake_classifier)
    for batch in retag_jobs.batches(catalog, step.serial, _SUMMARIES):
        given = _built_in_tags(catalog, model, batch)
        with catalog.transaction():
            if not retag_jobs.advance(catalog, step, batch.last_serial):
                return model_versions.in_force(catalog) == name
            retag_jobs.write_tags(catalog, batch.picture_ids, given)
        step = replace(step, serial=batch.last_serial)
        progress(step.serial, retag_jobs.last_serial(catalog))
    with catalog.transaction():
        if retag_jobs.finish(catalog, step) and (
            pairs := retag_jobs.decided_pairs(catalog, len(retake_classifier.centre))
        ):
            scores = retake_classifier.probability([measures for _, _, measures in pairs]).tolist()
            retag_jobs.rescore_pairs(catalog, ((a, b, score) for (a, b, _), score in zip(pairs, scores, strict=True)))
    return True


def _signatures(batch: Batch) -> list[Signature]:
    return [Signature.from_bytes(*features) for features in batch.features]
