"""Which pictures are one another's copies. Decisions, dates and search all go by these sets."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from photod.catalog.database import Catalog, listed

type CopySet = dict[int, int]  # by picture id, the clockwise turn that takes the set's first picture to it


def copy_sets(catalog: Catalog, picture_ids: Collection[int]) -> Iterator[CopySet]:
    """The sets of these pictures and of all that copy pairs link them to, each once.

    A copy of a copy is a copy, but no set holds two pictures that the user called different. Nor does a small copy
    that passes for either of two exposures, or for a picture and its edit, make copies of those two.
    """
    reached, links = _linked(catalog, picture_ids)
    different = _different(catalog, reached) if links else {}
    set_of = {picture_id: {picture_id: 0} for picture_id in reached}
    for a, b, turn in links:
        if len(set_of[a]) < len(set_of[b]):
            a, b, turn = b, a, -turn
        ours, theirs = set_of[a], set_of[b]
        if ours is not theirs and not any(other in ours for id_ in theirs for other in different.get(id_, ())):
            shift = ours[a] + turn - theirs[b]
            for picture_id, own_turn in theirs.items():
                ours[picture_id], set_of[picture_id] = (own_turn + shift) % 360, ours
    yield from {id(copies): copies for copies in set_of.values()}.values()


def copies_of(catalog: Catalog, picture_id: int) -> CopySet:
    """A picture and its copies, each with the clockwise turn that takes the picture to it."""
    copies = next(copies for copies in copy_sets(catalog, [picture_id]) if picture_id in copies)
    return {picture_id: 0} | {id_: (turn - copies[picture_id]) % 360 for id_, turn in copies.items()}


def with_copies(catalog: Catalog, picture_ids: Iterable[int]) -> list[int]:
    """These pictures and their copies, sorted."""
    asked = set(picture_ids)
    return sorted(id_ for copies in copy_sets(catalog, asked) if not asked.isdisjoint(copies) for id_ in copies)


def _linked(catalog: Catalog, picture_ids: Collection[int]) -> tuple[list[int], list[tuple[int, int, int]]]:
    """The links come in the order of their hashes, so that the sets do not depend on which file came first."""
    sql = """select min(x.sha256, y.sha256), max(x.sha256, y.sha256), a, b, turn
        from pairs join pictures x on x.id = a join pictures y on y.id = b
        where (a in (select value from json_each(?1)) or b in (select value from json_each(?1))) and kind = 'copy'"""
    reached, frontier, links = set[int](), set(picture_ids), set[tuple[str, str, int, int, int]]()
    while frontier:
        reached |= frontier
        found = [tuple(row) for row in catalog.run(sql, [listed(frontier)])]
        links.update(found)
        frontier = {id_ for _, _, a, b, _ in found for id_ in (a, b)} - reached
    return sorted(reached), [link[2:] for link in sorted(links)]


def _different(catalog: Catalog, picture_ids: Collection[int]) -> dict[int, set[int]]:
    different = defaultdict(set)
    # Two poor copies of one original can fail the check against each other, so only unbeaten pictures count.
    sql = """with unbeaten (id) as (
            select value from json_each(?1)
            where not exists (select 1 from pairs where a = value and better = 'b')
                and not exists (select 1 from pairs where b = value and better = 'a')
        )
        select a, b from pairs where a in unbeaten and +b in unbeaten and kind in ('edit', 'retake') and not provisional
        union select a, b from verdicts where a in (select value from json_each(?1)) and verdict = 'different'"""
    for a, b in catalog.run(sql, [listed(picture_ids)]):
        different[a].add(b)
        different[b].add(a)
    return different
