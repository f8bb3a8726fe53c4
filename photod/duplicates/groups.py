"""Pairs to groups. The best picture takes those that it was itself paired with, so resemblance never chains."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from photod.catalog import groups, pending
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.catalog.overview import library_device
from photod.config import Config
from photod.duplicates import keeper
from photod.duplicates.keeper import Merits, Preferences

Ranked = tuple[Member, Merits]
Adjacency = Mapping[int, set[int]]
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
            formed = form_groups(
                groups.possible_members(catalog, affected),
                groups.links(catalog, affected),
                groups.kept_apart(catalog, affected),
                Preferences(config, library_device(catalog), groups.choices(catalog, affected)),
                lambda member: (
                    member.picture.metadata.format == "RAW" and groups.has_developed_twin(catalog, member.file_id)
                ),
            )
            groups.replace(catalog, affected, formed)
            pending.finish(catalog, "group", affected)


def form_groups(
    members: Iterable[Member],
    links: Sequence[tuple[int, int, str]],
    kept_apart: Iterable[tuple[int, int]],
    preferences: Preferences,
    follows_its_twin: Callable[[Member], bool] = lambda member: False,
) -> Iterator[Group]:
    apart = _adjacency(kept_apart)
    chosen = {
        kind: {choice.picture_id: choice for choice in preferences.choices if choice.kind == kind}
        for kind in ("copy", "similar")
    }

    files: dict[int, list[Ranked]] = defaultdict(list)  # by picture, best first
    seen = set()
    for member, merits in keeper.ranked(
        (member, keeper.merits_among_copies(member, preferences, chosen["copy"])) for member in members
    ):
        identity = (member.picture.id, member.inode)  # hard links are one file
        if identity not in seen:
            seen.add(identity)
            files[member.picture.id].append((member, merits))

    best_file_of = {}  # each picture's stand-in among similar shots
    stand_ins = []
    for star in _stars(list(files), _adjacency((a, b) for a, b, kind in links if kind == "copy"), apart):
        ranks = [rank for id_ in star for rank in (files[id_][:1] if id_ in apart[id_] else files[id_])]
        if len(ranks) > 1:
            yield _group("copy", ranks)
        best = ranks[0][0]
        if not follows_its_twin(best):
            best_file_of.update(dict.fromkeys(star, best.picture.id))
            order = max((chosen["similar"][id_].order for id_ in star if id_ in chosen["similar"]), default=0)
            stand_ins.append((best, keeper.merits_among_similar(best, order)))

    def between_stand_ins(pairs: Iterable[tuple[int, int]]) -> Adjacency:
        return _adjacency(
            (best_file_of[a], best_file_of[b]) for a, b in pairs if a in best_file_of and b in best_file_of
        )

    shots = {rank[0].picture.id: rank for rank in keeper.ranked(stand_ins)}
    alike = between_stand_ins((a, b) for a, b, kind in links if kind != "copy")
    for star in _stars(list(shots), alike, between_stand_ins((a, b) for a in apart for b in apart[a])):
        if len(star) > 1:
            yield _group("similar", [shots[id_] for id_ in star])


def _group(kind: str, ranks: Sequence[Ranked]) -> Group:
    return Group(kind, ranks[0][0], [member for member, _ in ranks[1:]], keeper.reason(ranks[0][1], ranks[1][1]))


def _adjacency(pairs: Iterable[tuple[int, int]]) -> Adjacency:
    linked = defaultdict(set)
    for a, b in pairs:
        linked[a].add(b)
        linked[b].add(a)
    return linked


def _stars(best_first: Sequence[int], linked: Adjacency, apart: Adjacency) -> Iterator[list[int]]:
    """Each picture in exactly one list, whose first is linked to all the rest."""
    free = {id_: place for place, id_ in enumerate(best_first)}
    for centre in best_first:
        if free.pop(centre, None) is not None:
            star = [centre]
            for other in sorted((id_ for id_ in linked[centre] if id_ in free), key=free.__getitem__):
                if apart[other].isdisjoint(star):
                    star.append(other)
                    del free[other]
            yield star
