"""Keeps the stored groups in step with the pairs: first copies, then similar photos."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from photod.catalog import groups, pairs, pending, similar
from photod.catalog.copy_sets import copy_sets
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.catalog.kinds import PairKind
from photod.catalog.overview import library_device
from photod.catalog.pairs import Better
from photod.config import Config
from photod.duplicates.bursts import queue_burst_pairs
from photod.duplicates.copy_groups import gather_copies
from photod.duplicates.keeper import Preferences
from photod.duplicates.ranking import adjacency
from photod.duplicates.similar_groups import similar_groups

_BATCH = 2000


def regroup(catalog: Catalog, config: Config) -> None:
    """Bring the groups up to date with the files, pairs, verdicts and preferred folders."""
    folders = json.dumps([[str(folder) for folder in setting] for setting in (config.prefer, config.protect)])
    if catalog.setting("keeper folders") != folders:
        with catalog.transaction():
            groups.regroup_all(catalog)
            catalog.remember("keeper folders", folders)
    while changed := pending.waiting(catalog, "group", _BATCH):
        with catalog.transaction():
            affected = groups.connected(catalog, changed)
            links = groups.links(catalog, affected)
            formed = form_groups(
                groups.possible_members(catalog, affected),
                copy_sets(catalog, affected),
                pairs.copy_outcomes(catalog, affected),
                links,
                groups.kept_apart(catalog, affected),
                Preferences(config, library_device(catalog), groups.choices(catalog, affected)),
                lambda member: (
                    member.picture.metadata.format == "RAW" and groups.has_developed_twin(catalog, member.file_id)
                ),
                similar.edited_pictures(catalog, affected),
            )
            found = list(formed)
            groups.replace(catalog, affected, found)
            queue_burst_pairs(catalog, affected, found, links)
            pending.finish(catalog, "group", affected)


def form_groups(
    members: Iterable[Member],
    sets: Iterable[Collection[int]],
    outcomes: Sequence[tuple[int, int, Better]],
    links: Sequence[tuple[int, int, str]],
    kept_apart: Iterable[tuple[int, int]],
    preferences: Preferences,
    follows_its_twin: Callable[[Member], bool] = lambda member: False,
    edited: Collection[int] = (),
) -> Iterator[Group]:
    apart = adjacency(kept_apart)
    photos = list(gather_copies(members, sets, outcomes, apart, preferences))
    yield from (photo.group for photo in photos if photo.group)
    yield from similar_groups(
        [photo for photo in photos if not follows_its_twin(photo.best)],
        [(a, b) for a, b, kind in links if kind != PairKind.COPY],
        apart,
        preferences.choices,
        edited,
    )
