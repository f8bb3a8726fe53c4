"""Groups of copies: the files that show one picture, with the one to keep."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from photod.catalog.groups import Group, Member
from photod.duplicates import keeper
from photod.duplicates.keeper import Preferences
from photod.duplicates.ranking import Adjacency, Ranked, group_of, ranked, stars


@dataclass(frozen=True)
class Copies:
    """Pictures that are copies of each other, or a picture that has none."""

    best: Member  # stands for them all among similar photos
    picture_ids: list[int]
    group: Group | None  # None where there is only one file


def gather_copies(
    members: Iterable[Member], copies: Adjacency, apart: Adjacency, preferences: Preferences
) -> Iterator[Copies]:
    chosen = {choice.picture_id: choice for choice in preferences.choices if choice.kind == "copy"}
    files: dict[int, list[Ranked]] = defaultdict(list)  # by picture, best first
    seen = set()
    for member, merits in ranked((each, keeper.merits_among_copies(each, preferences, chosen)) for each in members):
        identity = (member.picture.id, member.inode)  # hard links are one file
        if identity not in seen:
            seen.add(identity)
            files[member.picture.id].append((member, merits))
    for star in stars(list(files), copies, apart):
        ranks = [rank for id_ in star for rank in (files[id_][:1] if id_ in apart[id_] else files[id_])]
        yield Copies(ranks[0][0], star, group_of("copy", ranks) if len(ranks) > 1 else None)
