"""The report of duplicates, as text and as rows."""

from collections.abc import Iterable, Iterator

from photod.catalog import overview, verdicts
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.ui.summary import backlog_summary
from photod.ui.text import counted, file_size, printable

COLUMNS = (
    *("group_id", "kind", "path", "keeper", "reason", "relation", "change"),
    *("size", "width", "height", "taken_at", "sharpness"),
)
HEADINGS = {"copy": "Copies", "similar": "Similar shots"}
Totals = dict[str, tuple[int, int]]


def rows(catalog: Catalog, groups: Iterable[Group]) -> Iterator[dict[str, object]]:
    """One for each file, a group's keeper first."""
    for group in groups:
        for member in group.members:
            keeper, metadata = member is group.keeper, member.picture.metadata
            relation, change = verdicts.relation(catalog, group.keeper.picture.id, member.picture.id)
            yield {
                "group_id": group.id,
                "kind": group.kind,
                "path": member.path,
                "keeper": keeper,
                "reason": group.reason if keeper else None,
                "relation": None if keeper else relation,
                "change": change or None,
                "size": member.size,
                "width": metadata.width,
                "height": metadata.height,
                "taken_at": metadata.taken_at,
                "sharpness": member.picture.appearance.sharpness,
            }


def difference(catalog: Catalog, keeper: Member, other: Member) -> str:
    kind, change = verdicts.relation(catalog, keeper.picture.id, other.picture.id)
    return "the same bytes" if kind == "exact" else kind if change in ("", "none") else f"{kind}: {change}"


def dimensions(member: Member) -> str:
    return f"{member.picture.metadata.width}x{member.picture.metadata.height}"


def taken(member: Member) -> str:
    return (member.picture.metadata.taken_at or "")[:19].replace("T", " ") or "no date"


def heading(kind: str, totals: Totals) -> str:
    count, spare = totals[kind]
    return f"{HEADINGS[kind]}: {counted(count, 'group')}, {file_size(spare)} to win"


def unfinished(catalog: Catalog) -> str | None:
    backlog = overview.backlog(catalog)
    return f"Analysis is under way, so more may be found: {backlog_summary(backlog)}." if backlog.files else None


def left_out(totals: Totals, shown: int) -> str | None:
    more = sum(count for count, _ in totals.values()) - shown
    return f"{counted(more, 'more group')} not shown; `--all` lists every one." if more > 0 else None


def lines(catalog: Catalog, groups: Iterable[Group], totals: Totals) -> Iterator[str]:
    kind, shown = None, 0
    for group in groups:
        if group.kind != kind:
            kind = group.kind
            yield from (heading(kind, totals), "")
        for member in group.members:
            label, note = "keep", group.reason
            if member is not group.keeper:
                label, note = "", difference(catalog, group.keeper, member)
            facts = f"{file_size(member.size):>6}  {dimensions(member):>9}"
            yield f"  {label:<4}  {facts}  {printable(member.path)}  ({note})"
        yield ""
        shown += 1
    if more := left_out(totals, shown):
        unseen = totals["similar"][0] and kind != "similar"
        yield from [heading("similar", totals), more] if unseen else [more]
    if not shown:
        yield "No duplicates found."
    elif totals["copy"][0]:
        yield "`photod trash --copies` sets the spare copies aside; `photod review` shows each group."
    else:
        yield "`photod review` shows each group."
