"""Carrying out `tag` and `teach`: the user's word is written at once, and taught tags then learn from it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import astuple

from photod.catalog import journal, pictures, retag_jobs, taught, user_tags
from photod.catalog.copy_sets import with_copies
from photod.catalog.database import Catalog
from photod.classify.corrections import check_change, corrected
from photod.classify.tags import TAGS
from photod.classify.taught.boxes import MOST_PARTS, Box
from photod.classify.taught.rules import rule_to_bytes
from photod.classify.taught.selection import Learned
from photod.classify.taught.whole import MOST_LABELLED, learn_whole
from photod.config import Config
from photod.errors import PhotodError
from photod.features.basis import shipped_basis
from photod.features.signature import Signature, features_from
from photod.learn.codebook import Array
from photod.pipeline.models import features_of

BACKGROUND = 200  # photos that a boxed tag is set against
GROWTH = 1.25  # of the library, at which a taught tag is learned again


def correct(
    catalog: Catalog, picture_ids: Collection[int], add: Collection[str], remove: Collection[str], description: str
) -> None:
    check_change(add, remove)
    refined = [tag for tag in taught.libraries(catalog) if tag in add or tag in remove]
    _act(catalog, description, lambda: _say(catalog, picture_ids, add, remove), refined)


def teach(
    catalog: Catalog, tag: str, examples: Collection[int], refused: Collection[int], boxes: Mapping[int, Sequence[Box]]
) -> None:
    """Make or refine a tag. `boxes` are on examples as displayed, and replace those that they had."""
    if tag in TAGS:
        raise PhotodError(f"'{tag}' is built in: correct it with `photod tag`, or teach one by another name")
    if set(with_copies(catalog, examples)) & set(refused):
        raise PhotodError("one photo, or a copy of it, is given as both an example and a counter-example")

    def write() -> None:
        _say(catalog, examples, [tag], [])
        _say(catalog, refused, [], [tag])
        for picture_id, own in boxes.items():
            taught.set_boxes(catalog, tag, picture_id, map(astuple, own))
        if not _has_examples(catalog, tag):
            raise PhotodError(f"'{tag}' needs an example: name some photos that show it; five will do")
        _check_parts(list(taught.boxes(catalog, tag).values()))

    _act(catalog, f"teach {tag}", write, [tag])


def forget(catalog: Catalog, tag: str) -> None:
    with journal.undoable(catalog, f"forget the taught tag {tag}", *taught.TABLES):
        taught.forget(catalog, tag)


def refresh_taught(catalog: Catalog, config: Config) -> None:
    """A tag's boundary comes partly from the photos round its examples, so it gains from a larger library."""
    size = retag_jobs.picture_count(catalog)
    for tag, library in taught.libraries(catalog).items():
        if size > GROWTH * library and (learned := _learn(catalog, tag)):
            with catalog.transaction():
                if taught.libraries(catalog).get(tag) == library:  # not forgotten or refined meanwhile
                    _save(catalog, tag, learned)


def _act(catalog: Catalog, description: str, write: Callable[[], None], tags: Sequence[str]) -> None:
    """One action for `undo`, in two transactions, so that the catalog is not locked while tags are learned."""
    with journal.undoable(catalog, description, *taught.TABLES):
        write()
        action = journal.newest_first(catalog, 1)
    lessons = {tag: learned for tag in tags if (learned := _learn(catalog, tag))}
    with catalog.transaction():
        goes_on = journal.newest_first(catalog, 1) == action
        with (
            journal.recording(catalog, action[0].id, "taught_tags")
            if goes_on
            else journal.undoable(catalog, description, "taught_tags")
        ):
            for tag, learned in lessons.items():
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


def _save(catalog: Catalog, tag: str, learned: Learned) -> None:
    size = retag_jobs.picture_count(catalog)
    taught.save(catalog, tag, rule_to_bytes(learned.rule), learned.methods, learned.recall, size)


def _learn(catalog: Catalog, tag: str) -> Learned | None:
    """None where the last example has been taken away. The rule then stays as it was."""
    answers = {picture_id: said[tag] for picture_id, said in user_tags.samples(catalog, [tag], MOST_LABELLED).items()}
    if boxes := taught.boxes(catalog, tag):
        return _learn_boxed(catalog, answers | dict.fromkeys(boxes, True), boxes)
    if not any(answers.values()):
        return None
    features = features_from([pictures.stored_features(catalog, picture_id)[0] for picture_id in answers])
    shown = list(answers.values())
    basis = shipped_basis(features_of(catalog, Config()))
    return learn_whole(features[shown], features[[not each for each in shown]], _others(catalog, answers), basis)


def _others(catalog: Catalog, labelled: Collection[int]) -> Iterator[Array]:
    for batch in retag_jobs.batches(catalog, 0, 4096):
        features = features_from([summary for summary, _ in batch.features])
        yield features[[picture_id not in labelled for picture_id in batch.picture_ids]]


def _learn_boxed(catalog: Catalog, answers: dict[int, bool], boxes: dict[int, list[taught.StoredBox]]) -> Learned:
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
