"""`tag` and `teach`: correcting tags, and teaching new ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from photod.catalog import files, pending, pictures, taught, user_tags, word_embeddings
from photod.catalog.database import Catalog
from photod.catalog.taught import Taught
from photod.classify.corrections import hint, tag_name
from photod.classify.tags import TAGS
from photod.classify.taught.boxes import Box, parse_box
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError
from photod.operations.arguments import AnyPath, Paths, current_pictures_at, real_path, real_paths, texts
from photod.organize import word_search
from photod.pipeline import teaching
from photod.pipeline.catch_up import catching_up
from photod.pipeline.retagging import retag
from photod.progress import Progress
from photod.text import counted

type Boxes = Iterable[tuple[AnyPath, str]]  # an example, and [PART=]X,Y,W,H

_LONGEST_WORDS = 1000


@dataclass(frozen=True)
class Tagged:
    photos: int
    added: list[str]
    removed: list[str]

    def __str__(self) -> str:
        changes = [*(f"+{tag}" for tag in self.added), *(f"-{tag}" for tag in self.removed)]
        return f"{counted(self.photos, 'photo')}: {', '.join(changes)}"


def tag(
    catalog: Catalog,
    config: Config,
    photos: Paths,
    add: str | Iterable[str],
    remove: str | Iterable[str],
    progress: Progress,
) -> Tagged:
    known = [*TAGS, *user_tags.names(catalog), *taught.libraries(catalog)]
    added, removed = (
        list(dict.fromkeys(tag_name(word, known) for text in texts(given) for word in text.split(",") if word.strip()))
        for given in (add, remove)
    )
    if not (added or removed):
        raise InvalidArgument("say which tag to add or to remove")
    for unknown in set(removed) - set(known):
        raise PhotodError(f"there is no tag '{unknown}'{hint(unknown, known)}")
    with catching_up(catalog, config):
        picture_ids = {id_ for ids in current_pictures_at(catalog, config, real_paths(photos)).values() for id_ in ids}
        done = Tagged(len(picture_ids), added, removed)
        teaching.correct(catalog, config, picture_ids, added, removed, f"tag {done}")
        if not taught.libraries(catalog).keys().isdisjoint([*added, *removed]):
            retag(catalog, config, progress)
    return done


def teach(
    catalog: Catalog,
    config: Config,
    name: str,
    photos: Paths,
    refused: Paths,
    boxes: Boxes,
    progress: Progress,
    words: str | None = None,
) -> Taught:
    if files.at(catalog, real_path(name)):
        raise InvalidArgument("the tag's name comes before the photos, as in `photod teach kitchen a.jpg b.jpg`")
    examples, others, boxed = real_paths(photos), real_paths(refused), [(real_path(path), box) for path, box in boxes]
    in_use, known = user_tags.names(catalog), taught.libraries(catalog)
    name, has_samples = tag_name(name, [*in_use, *known]), bool(examples or others or boxed)
    can_use_words = word_search.is_ready(catalog, config)
    if not has_samples and words is None and name not in (*in_use, *known):
        if not can_use_words or hint(name, known):
            raise _never_taught(catalog, name)
        words = name
    if words is not None and len(words := " ".join(words.split())) > _LONGEST_WORDS:
        raise InvalidArgument(f"a tag's words can have at most {_LONGEST_WORDS:,} characters")
    if words and not can_use_words:
        raise PhotodError("a tag can be taught by words once `photod index` has run, with `search_by_words` on")
    if has_samples or words is not None or name not in known:
        with catching_up(catalog, config):
            found = current_pictures_at(catalog, config, [*examples, *others, *(path for path, _ in boxed)])
            drawn = _boxes_by_picture(catalog, found, boxed)
            shown, not_shown = ({id_ for path in paths for id_ in found[path]} for paths in (examples, others))
            if can_use_words and not drawn:
                _index_now(catalog, config, shown | not_shown)
            teaching.teach(catalog, config, name, shown | set(drawn), not_shown, drawn, words)
            retag(catalog, config, progress)
    return taught.describe(catalog, name)


def forget_tag(catalog: Catalog, config: Config, name: str) -> str:
    name = tag_name(name, [*user_tags.names(catalog), *taught.libraries(catalog)])
    if name not in taught.libraries(catalog):
        raise _never_taught(catalog, name)
    with catching_up(catalog, config):
        teaching.forget(catalog, name)
    return name


def _index_now(catalog: Catalog, config: Config, picture_ids: set[int]) -> None:
    """Embed those of these pictures that are newer than the last `index`, and no others."""
    pending.take_on(catalog, [word_embeddings.ANALYSER], picture_ids)
    if pending.waiting(catalog, word_embeddings.ANALYSER, 1):
        from photod.pipeline.ingest import Pipeline

        with Pipeline(catalog, config, slow=True) as pipeline:
            pipeline.analysers.prepare(word_embeddings.ANALYSER)
            pipeline.run()


def _never_taught(catalog: Catalog, name: str) -> PhotodError:
    advice = hint(name, taught.libraries(catalog)) or "."
    return PhotodError(f"no tag '{name}' has been taught{advice} To start one, name example photos or give --words")


def _boxes_by_picture(
    catalog: Catalog, found: dict[Path, list[int]], boxes: list[tuple[Path, str]]
) -> dict[int, list[Box]]:
    drawn: dict[int, list[Box]] = {}
    for path, text in boxes:
        if path.is_dir():
            raise PhotodError(f"a box goes on one photo, and {path} is a folder")
        (picture,) = pictures.load(catalog, found[path]).values()
        try:
            drawn.setdefault(picture.id, []).append(parse_box(text, picture.metadata.width, picture.metadata.height))
        except PhotodError as error:
            raise PhotodError(f"{path}: {error}") from error
    return drawn
