"""Joins the parts of a long burst.

A picture is compared with only a few others when it arrives, so a long burst first comes out as several groups. The
better keeper is then compared with each member of the groups beside its own, and takes those that prove alike. Groups
at least double in each round, and no member ever joins a keeper that it was not itself compared with.
"""

from collections.abc import Collection, Iterator, Sequence

from photod.catalog import similar
from photod.catalog.database import Catalog
from photod.catalog.groups import Group
from photod.catalog.kinds import GroupKind
from photod.duplicates.ranking import adjacency


def queue_burst_pairs(
    catalog: Catalog, picture_ids: Collection[int], groups: Sequence[Group], links: Sequence[tuple[int, int, str]]
) -> None:
    """Replace the comparisons that are owed among these pictures, which were just formed into these groups."""
    wanted = burst_pairs(groups, links, similar.tried_pairs(catalog, picture_ids))
    similar.replace_owed_pairs(catalog, picture_ids, list(wanted))


def burst_pairs(
    groups: Sequence[Group], links: Sequence[tuple[int, int, str]], tried: Collection[tuple[int, int]]
) -> Iterator[tuple[int, int]]:
    """Yield the next round's pairs, lower id first. Similar groups must come best first."""
    best_copy = {
        member.picture.id: group.keeper.picture.id
        for group in groups
        if group.kind == GroupKind.COPY
        for member in group.members
    }
    linked = adjacency((best_copy.get(a, a), best_copy.get(b, b)) for a, b, _ in links)
    parts = [[member.picture.id for member in group.members] for group in groups if group.kind == GroupKind.SIMILAR]
    part_of = {id_: part for part in parts for id_ in part}
    settled: set[int] = set()  # in a better group, or about to be offered to a better keeper
    for part in parts:
        if (keeper := part[0]) in settled:
            continue
        settled.update(part)
        beside = {other for id_ in part for other in linked[id_]} - settled
        for members in {tuple(part_of.get(other, [other])) for other in beside}:
            pairs = [(min(keeper, id_), max(keeper, id_)) for id_ in members if id_ not in linked[keeper]]
            if untried := [pair for pair in pairs if pair not in tried]:
                settled.update(members)
                yield from untried
