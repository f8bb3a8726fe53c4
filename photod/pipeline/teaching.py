"""Carrying out `tag` and `teach`: the user's word is written at once, and taught tags then learn from it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import astuple
from typing import Any

import numpy as np

from photod.catalog import journal, pictures, retag_jobs, taught, user_tags, word_embeddings
from photod.catalog.copy_sets import with_copies
from photod.catalog.database import Catalog
from photod.catalog.retag_jobs import Batch
from photod.classify.corrections import check_change, corrected
from photod.classify.tags import TAGS
from photod.classify.taught.boxes import MOST_PARTS, Box
from photod.classify.taught.indexed import learn_indexed
from photod.classify.taught.rules import IndexedRule, indexed_features, rule_to_bytes
from photod.classify.taught.selection import Learned
from photod.classify.taught.whole import MOST_LABELLED, feature_sets, learn_whole
from photod.config import Config
from photod.errors import PhotodError
from photod.features.basis import shipped_basis
from photod.features.signature import Signature, features_from
from photod.learn.codebook import Array
from photod.organize import word_search
from photod.pipeline.models import features_of

BACKGROUND = 200  # photos that a boxed tag is set against
GROWTH = 1.25  # of the library, at which a taught tag is learned again
_BATCH = 2048  # pictures


def correct(
    catalog: Catalog,
    config: Config,
    picture_ids: Collection[int],
    add: Collection[str],
    remove: Collection[str],
    description: str,
) -> None:
    check_change(add, remove)
    refined = [tag for tag in taught.libraries(catalog) if tag in add or tag in remove]
    _act(catalog, config, description, lambda: _say(catalog, picture_ids, add, remove), refined)


def teach(
    catalog: Catalog,
    config: Config,
    tag: str,
    examples: Collection[int],
    refused: Collection[int],
    boxes: Mapping[int, Sequence[Box]],
    words: str | None,
) -> None:
    """Make or refine a tag. `boxes` are on examples as displayed, and replace those that they had.

    `words` say what the tag shows, in place of its name, and need no example.
    """
    if tag in TAGS:
        raise PhotodError(f"'{tag}' is built in: correct it with `photod tag`, or teach one by another name")
    if set(with_copies(catalog, examples)) & set(refused):
        raise PhotodError("one photo, or a copy of it, is given as both an example and a counter-example")

    def write() -> None:
        _say(catalog, examples, [tag], [])
        _say(catalog, refused, [], [tag])
        for picture_id, own in boxes.items():
            taught.set_boxes(catalog, tag, picture_id, map(astuple, own))
        if words is not None:
            taught.set_words(catalog, tag, words)
        if not (_has_examples(catalog, tag) or taught.words(catalog, tag)):
            raise PhotodError(f"'{tag}' needs an example: name some photos that show it; five will do")
        _check_parts(list(taught.boxes(catalog, tag).values()))

    _act(catalog, config, f"teach {tag}", write, [tag])


def forget(catalog: Catalog, tag: str) -> None:
    with journal.undoable(catalog, f"forget the taught tag {tag}", *taught.TABLES):
        taught.forget(catalog, tag)


def refresh_taught(catalog: Catalog, config: Config) -> None:
    """A tag's boundary comes partly from the photos round its examples, so it gains from a larger library.

    It gains more from the library's being indexed.
    """
    size, indexed_then = retag_jobs.picture_count(catalog), taught.indexed_counts(catalog)
    indexed = _indexed_count(catalog) if indexed_then and word_search.is_ready(catalog, config) else 0
    for tag, library in taught.libraries(catalog).items():
        more_indexed = indexed > GROWTH * indexed_then.get(tag, indexed) and not taught.boxes(catalog, tag)
        if (size > GROWTH * library or more_indexed) and (learned := _learn(catalog, config, tag)):
            with catalog.transaction():
                if taught.libraries(catalog).get(tag) == library:  # not forgotten or refined meanwhile
                    _save(catalog, tag, learned)


def _act(catalog: Catalog, config: Config, description: str, write: Callable[[], None], tags: Sequence[str]) -> None:
    """One action for `undo`, in two transactions, so that the catalog is not locked while tags are learned."""
    with journal.undoable(catalog, description, *taught.TABLES):
        write()
        action = journal.newest_first(catalog, 1)
    rules = {tag: learned for tag in tags if (learned := _learn(catalog, config, tag))}
    with catalog.transaction():
        goes_on = journal.newest_first(catalog, 1) == action
        with (
            journal.recording(catalog, action[0].id, "taught_tags")
            if goes_on
            else journal.undoable(catalog, description, "taught_tags")
        ):
            for tag, learned in rules.items():
                _save(catalog, tag, learned)


def _say(catalog: Catalog, picture_ids: Collection[int], add: Collection[str], remove: Collection[str]) -> None:
    for picture_id in with_copies(catalog, picture_ids):
        user_tags.say(catalog, picture_id, corrected(user_tags.said(catalog, picture_id), add, remove))


def _has_examples(catalog: Catalog, tag: str) -> bool:
    return any(said[tag] for said in user_tags.samples(catalog, [tag], 1).values())


def _check_parts(boxes: Sequence[Sequence[taught.StoredBox]]) -> None:
    marked = [{box[0] for box in own} for own in boxes]
    parts = set().union(*marked)
    if "" in parts and len(parts) > 1:
        raise PhotodError("some boxes name a part and others do not; name all of them or none")
    if len(parts) > MOST_PARTS:
        raise PhotodError(f"a taught tag may have {MOST_PARTS} parts, not {len(parts)}")
    if marked and parts not in marked:
        raise PhotodError(f"at least one example needs a box for every part ({', '.join(sorted(parts))})")


def _save(catalog: Catalog, tag: str, learned: Learned[Any]) -> None:
    size, indexed = retag_jobs.picture_count(catalog), _indexed_count(catalog) * isinstance(learned.rule, IndexedRule)
    taught.save(catalog, tag, rule_to_bytes(learned.rule), learned.methods, learned.recall, size, indexed)


def _indexed_count(catalog: Catalog) -> int:
    return max(retag_jobs.picture_count(catalog) - word_embeddings.owed(catalog), 1)


def _learn(catalog: Catalog, config: Config, tag: str) -> Learned[Any] | None:
    """None where nothing is left to learn from, as when the last example is taken away. The rule then stays."""
    answers = {picture_id: said[tag] for picture_id, said in user_tags.samples(catalog, [tag], MOST_LABELLED).items()}
    if boxes := taught.boxes(catalog, tag):
        return _learn_boxed(catalog, answers | dict.fromkeys(boxes, True), boxes)
    basis, plain = shipped_basis(features_of(catalog, Config())), None
    if any(answers.values()):
        plain = learn_whole(*_samples(catalog, answers, _summary_features), feature_sets(basis))
    if not word_search.is_ready(catalog, config):
        return plain
    answers = {picture_id: answers[picture_id] for picture_id in word_embeddings.load(catalog, answers)}
    if not ((words := taught.words(catalog, tag)) or any(answers.values())):
        return plain
    words = words or re.sub("[-_]", " ", tag)
    samples = _samples(catalog, answers, _indexed_features)
    return learn_indexed(*samples, basis, (words, word_search.embed(words)), plain.rule if plain else None)


def _samples(
    catalog: Catalog, answers: Mapping[int, bool], features_in: Callable[[Batch], tuple[list[int], Array]]
) -> tuple[Array, Array, Iterator[Array]]:
    """The features of the examples, of the counter-examples, and of the rest of the library in batches."""

    def others() -> Iterator[Array]:
        for picture_ids, features in map(features_in, retag_jobs.batches(catalog, 0, _BATCH)):
            if picture_ids:
                yield features[[picture_id not in answers for picture_id in picture_ids]]

    # With words alone there is no labelled picture to give the features' width.
    picture_ids, features = features_in(retag_jobs.batch_of(catalog, answers))
    features = features if picture_ids else next(others())[:0]
    shown = np.array([answers[picture_id] for picture_id in picture_ids], bool)
    return features[shown], features[~shown], others()


def _summary_features(batch: Batch) -> tuple[list[int], Array]:
    return batch.picture_ids, features_from([summary for summary, _ in batch.features])


def _indexed_features(batch: Batch) -> tuple[list[int], Array]:
    rows = [row for row in zip(batch.picture_ids, batch.features, batch.word_embeddings, strict=True) if row[2]]
    if not rows:
        return [], np.empty(0)
    picture_ids, features, embeddings = zip(*rows, strict=True)
    return list(picture_ids), indexed_features([summary for summary, _ in features], embeddings)


def _learn_boxed(catalog: Catalog, answers: dict[int, bool], boxes: dict[int, list[taught.StoredBox]]) -> Learned[Any]:
    from photod.classify.taught.boxed import BoxedExample, learn_boxed  # loads scikit-learn

    examples = [
        BoxedExample(
            Signature.from_bytes(*pictures.stored_features(catalog, picture.id)),
            [Box(*box).turned(picture.described_rotation) for box in boxes.get(picture.id, ())],
            answers[picture.id],
        )
        for picture in sorted(pictures.load(catalog, answers).values(), key=lambda picture: picture.sha256)
    ]
    return learn_boxed(
        examples, [Signature.from_bytes(*each) for each in retag_jobs.sample(catalog, BACKGROUND, answers)]
    )
