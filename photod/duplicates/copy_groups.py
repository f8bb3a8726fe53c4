"""Groups of copies: the files that show one picture, with the one to keep."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from photod.catalog.groups import Group, Member
from photod.catalog.kinds import GroupKind
from photod.catalog.pairs import Better
from photod.duplicates.keeper import Preferences, Standing, rank_copies
from photod.duplicates.ranking import Adjacency, Ranked, adjacency, group_of

LOSSLESS_QUALITY = 101  # above any JPEG's
UNSTATED_QUALITY = 79  # of HEIF, AVIF and WebP: below a JPEG that was meant to last


@dataclass(frozen=True)
class Copies:
    """Pictures that are copies of each other, or a picture that has none."""

    best: Member  # stands for them all among similar photos
    picture_ids: list[int]
    group: Group | None  # None where there is only one file


def gather_copies(
    members: Iterable[Member],
    copy_sets: Iterable[Collection[int]],
    outcomes: Sequence[tuple[int, int, Better]],
    apart: Adjacency,
    preferences: Preferences,
) -> Iterator[Copies]:
    """Rank the files of each copy set. Pictures that the user keeps apart go into different groups."""
    files: dict[int, list[Member]] = defaultdict(list)
    for member in members:
        files[member.picture.id].append(member)
    standings = _standings(files, outcomes)

    def ranks_of(picture_ids: Iterable[int]) -> list[Ranked]:
        return rank_copies([member for id_ in picture_ids for member in files.get(id_, ())], standings, preferences)

    for copy_set in copy_sets:
        ranks = ranks_of(copy_set)
        parts = _parts(list(dict.fromkeys(member.picture.id for member, _ in ranks)), apart)
        for part in parts:
            # Hard links are one file, and of identical files that are all to be kept, one stands for the rest.
            distinct: dict[object, Ranked] = {}
            for rank in ranks if len(parts) == 1 else ranks_of(part):
                id_ = rank[0].picture.id
                distinct.setdefault(id_ if id_ in apart[id_] else (id_, rank[0].inode), rank)
            kept = list(distinct.values())
            yield Copies(kept[0][0], part, group_of(GroupKind.COPY, kept) if len(kept) > 1 else None)


def _parts(best_first: Sequence[int], apart: Adjacency) -> list[list[int]]:
    """Put each picture in the first part that has none that it is kept apart from."""
    parts: dict[int, list[int]] = defaultdict(list)
    part_of: dict[int, int] = {}
    for id_ in best_first:
        barred = {part_of.get(other) for other in apart[id_]}
        part_of[id_] = next(number for number in count() if number not in barred)
        parts[part_of[id_]].append(id_)
    return list(parts.values())


def _standings(files: dict[int, list[Member]], outcomes: Sequence[tuple[int, int, Better]]) -> dict[int, Standing]:
    """Pictures with equal pixels stand or fall together. One whose files have gone beats nothing."""
    equal = adjacency((a, b) for a, b, better in outcomes if better == Better.EQUAL)
    wins = [(a, b) if better == Better.A else (b, a) for a, b, better in outcomes if better in (Better.A, Better.B)]
    beaten = {loser for winner, loser in wins if winner in files}
    standings: dict[int, Standing] = {}
    for first in files:
        if first not in standings:
            alike, unvisited = {first}, [first]
            while unvisited:
                new = equal[unvisited.pop()] - alike
                alike |= new
                unvisited += new
            known = [files[id_][0].picture.metadata for id_ in alike if id_ in files]
            qualities = [
                LOSSLESS_QUALITY if each.format in ("PNG", "TIFF", "RAW") else each.quality or UNSTATED_QUALITY
                for each in known
            ]
            standing = Standing(
                beaten.isdisjoint(alike),
                any(each.camera_original for each in known),
                known[0].width * known[0].height,
                any(files[id_][0].picture.rotation == 0 for id_ in alike if id_ in files),
                min(qualities),
            )
            standings.update(dict.fromkeys(alike, standing))
    return standings
