"""`search`: by words and filters, or by example."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from photod.catalog import files, pictures, retag_jobs, word_embeddings
from photod.catalog import search as stored
from photod.catalog.database import Catalog
from photod.catalog.search import Query
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError, UnreadablePhoto, as_invalid_argument
from photod.operations.arguments import AnyPath, EventName, catalogued, chosen_event, real_path, scope_of, texts
from photod.operations.found import FoundPhotos
from photod.organize import search as typed
from photod.organize.dates import ALWAYS, parse_period
from photod.pipeline.analysers import active_jobs

if TYPE_CHECKING:
    from photod.organize.likeness import QueryExample

_NEAR_KM = 5  # unless --within says otherwise


@dataclass(frozen=True)
class Filters:
    """The keyword arguments of `Library.search` that narrow or widen it."""

    without: str | Iterable[str] = ()
    date: str | None = None
    since: str | None = None
    until: str | None = None
    camera: str | None = None
    near: AnyPath | None = None
    within: str | None = None
    event: EventName | None = None
    exact: bool = False  # match text and tags only
    nearest: bool = False  # go on past where the matches stop


def search(
    catalog: Catalog,
    config: Config,
    words: Sequence[str],
    filters: Filters,
    like: AnyPath | None,
    by: str | None,
    limit: int | None,
) -> FoundPhotos:
    if by and not like:
        raise InvalidArgument("--by goes with --like")
    if by not in (None, "content", "colour", "color", "composition"):
        raise InvalidArgument(f"photos are compared by content, colour or composition, not by {by}")
    if filters.nearest and (filters.exact or like or not words):
        raise InvalidArgument("--nearest goes with words, and not with --exact or --like")
    query = _query(catalog, words, filters)
    by_words = not filters.exact and any(term.text for term in (*query.terms, *query.without))
    by_words, unindexed = _reach(catalog, config) if by_words else (False, 0)
    if like:
        scores = _most_alike(catalog, config, query, real_path(like), by, limit, by_words)
        return FoundPhotos(catalog, list(scores), _rounded(scores), unindexed=unindexed)
    most = limit + 1 if limit else -1
    if by_words:
        from photod.organize.word_search import find

        found, scores, nearby = find(catalog, query, most, filters.nearest)
    else:
        found, scores, nearby = stored.newest_first(catalog, query, most), {}, []
    more = len(found) > (limit or len(found))
    return FoundPhotos(catalog, found[: limit or None], _rounded(scores), more, unindexed, nearby)


def _reach(catalog: Catalog, config: Config) -> tuple[bool, int]:
    """Whether photos can be searched by what they show, and how many cannot yet."""
    if word_embeddings.ANALYSER not in active_jobs(catalog, config):
        return False, 0
    if not word_embeddings.any_stored(catalog):
        return False, word_embeddings.owed(catalog)
    from photod.organize.word_search import is_ready

    ready = is_ready(catalog, config)
    return ready, word_embeddings.owed(catalog) if ready else retag_jobs.picture_count(catalog)


def _most_alike(
    catalog: Catalog, config: Config, query: Query, like: Path, by: str | None, limit: int | None, by_words: bool
) -> dict[int, float]:
    from photod.organize.likeness import most_alike

    example = _example(catalog, config, like)
    if by_words:
        from photod.organize.word_search import find

        query = Query(among=find(catalog, query, -1).lead_ids)
    return most_alike(catalog, example, query, (by or "content").replace("color", "colour"), limit or -1)


def _rounded(scores: dict[int, float]) -> dict[int, float]:
    return {lead_id: round(score, 3) for lead_id, score in scores.items()}


def _query(catalog: Catalog, words: Sequence[str], filters: Filters) -> Query:
    if filters.within is not None and filters.near is None:
        raise InvalidArgument("--within goes with --near")
    with as_invalid_argument():
        start, end = ALWAYS if filters.date is None else parse_period(filters.date)
        km = None if filters.within is None else typed.parse_distance(filters.within)
    scope = scope_of(filters.since, filters.until)
    period = (max(start, scope.since or start), min(end, scope.before or end))
    return Query(
        typed.terms(catalog, words),
        typed.excluded(catalog, texts(filters.without)),
        None if period == ALWAYS else period,
        filters.camera,
        None if filters.near is None else _circle(catalog, os.fspath(filters.near), km),
        None if filters.event is None else chosen_event(catalog, filters.event),
    )


def _circle(catalog: Catalog, text: str, km: float | None) -> tuple[float, float, float]:
    """The latitude, longitude and radius for a photo, a town or degrees. A large city is taken in whole."""
    radius = 0.0
    if os.path.isfile(text):  # noqa: PTH113 (a long name is no error here)
        if not (centre := stored.place_of(catalog, catalogued(catalog, text).picture_id)):
            raise PhotodError(f"{text} does not say where it was taken")
    elif any(map(str.isdigit, text)):
        centre = typed.parse_place(text)
    else:
        from photod.organize.places import locate

        centre, radius = locate(catalog, text)
    return *centre, max(radius, _NEAR_KM) if km is None else km


def _example(catalog: Catalog, config: Config, path: Path) -> QueryExample:
    """The network is loaded only for a picture that the catalog does not have."""
    from photod.media.digest import sha256_of
    from photod.organize.likeness import QueryExample, example_from

    file = files.at(catalog, path)
    if file and (not path.exists() or files.FileStat.of(path.stat())[:3] == file.file_stat[:3]):
        return example_from(catalog, file.picture_id)
    try:
        if (picture_id := pictures.id_of(catalog, sha256_of(path))) and pictures.is_described(catalog, picture_id):
            return example_from(catalog, picture_id)._replace(picture_id=file and picture_id)
        from photod.pipeline.models import current_setup
        from photod.pipeline.worker import Worker

        seen = Worker(current_setup(catalog, config)).describe(path)
    except UnreadablePhoto as error:
        raise PhotodError(f"{path} could not be read: {error}") from error
    return QueryExample(file and file.picture_id, seen.summary, seen.appearance, seen.rotation, list(seen.tags))
