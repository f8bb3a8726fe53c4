"""`report`: the groups of duplicates, with how each file relates to its keeper."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from photod.catalog import overview, selection, verdicts
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.catalog.kinds import PairKind
from photod.catalog.locks import running_daemon
from photod.catalog.overview import Backlog
from photod.catalog.selection import Scope
from photod.config import Config
from photod.duplicates.groups import regroup


class Relation(NamedTuple):
    """How a file relates to the keeper."""

    kind: str
    change: str

    def __str__(self) -> str:
        if self.kind == PairKind.EXACT:
            return "the same bytes"
        return self.kind if self.change in ("", "none") else f"{self.kind}: {self.change}"


@dataclass(frozen=True)
class Report:
    """Iterating gives each group, with the relations of its `others`. The library must still be open."""

    catalog: Catalog = field(repr=False)
    group_ids: Sequence[int]
    totals: dict[str, tuple[int, int]]  # by kind, whatever the limit: how many groups, and the bytes to be won
    backlog: Backlog

    def __iter__(self) -> Iterator[tuple[Group, list[Relation]]]:
        for group in selection.loaded(self.catalog, self.group_ids):
            yield group, [relation(self.catalog, group.keeper, other) for other in group.others]


def report(catalog: Catalog, config: Config, scope: Scope, limit: int | None) -> Report:
    if running_daemon(catalog.path) is None:
        regroup(catalog, config)  # the preferred folders may have changed
    return Report(catalog, *selection.survey(catalog, scope, limit or -1), overview.backlog(catalog))


def relation(catalog: Catalog, keeper: Member, other: Member) -> Relation:
    return Relation(*verdicts.relation(catalog, keeper.picture.id, other.picture.id))
