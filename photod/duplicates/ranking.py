"""What groups of copies and of similar photos share: ranking files by merit and gathering them round the best."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from photod.catalog.groups import Group, Member
from photod.catalog.kinds import GroupKind

# What counts for a file, weightiest first: the reason to give where this decides, and a value where more is better.
Merits = list[tuple[str, Any]]
Ranked = tuple[Member, Merits]
Adjacency = Mapping[int, set[int]]


def ranked(merits: Iterable[Ranked]) -> list[Ranked]:
    """Sort files best first. Ties go by hash and then by path."""
    settled = sorted(merits, key=lambda item: (item[0].picture.sha256, len(item[0].path.parts), item[0].path))
    return sorted(settled, key=lambda item: [value for _, value in item[1]], reverse=True)


def group_of(kind: GroupKind, ranks: Sequence[Ranked]) -> Group:
    """Make a group whose keeper is the first file, for the merit that sets it above the second."""
    (keeper, ours), (_, theirs) = ranks[:2]
    deciding = (why for (why, our), (_, their) in zip(ours, theirs, strict=False) if our != their)
    return Group(kind, keeper, [member for member, _ in ranks[1:]], next(deciding, "as good as the others"))


def adjacency(pairs: Iterable[tuple[int, int]]) -> Adjacency:
    linked = defaultdict(set)
    for a, b in pairs:
        linked[a].add(b)
        linked[b].add(a)
    return linked


def stars(best_first: Sequence[int], linked: Adjacency, apart: Adjacency) -> Iterator[list[int]]:
    """Put each picture in exactly one list, whose first is linked to all the rest."""
    free = {id_: place for place, id_ in enumerate(best_first)}
    for centre in best_first:
        if free.pop(centre, None) is not None:
            star = [centre]
            for other in sorted((id_ for id_ in linked[centre] if id_ in free), key=free.__getitem__):
                if apart[other].isdisjoint(star):
                    star.append(other)
                    del free[other]
            yield star
