"""The report of duplicates, as text and as rows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from photod.operations.reporting import Report
from photod.text import counted, file_size, printable
from photod.ui.summary import backlog_summary

if TYPE_CHECKING:
    from photod.catalog.groups import Member
    from photod.catalog.overview import Backlog

COLUMNS = (
    *("group_id", "kind", "path", "keeper", "reason", "relation", "change"),
    *("size", "width", "height", "taken_at", "sharpness"),
)
HEADINGS = {"copy": "Copies", "similar": "Similar shots"}
Totals = dict[str, tuple[int, int]]


def rows(report: Report) -> Iterator[dict[str, object]]:
    """One for each file, a group's keeper first."""
    for group, relations in report:
        for member, (relation, change) in zip(group.members, [(None, None), *relations], strict=True):
            keeper, metadata = member is group.keeper, member.picture.metadata
            yield {
                "group_id": group.id,
                "kind": group.kind,
                "path": member.path,
                "keeper": keeper,
                "reason": group.reason if keeper else None,
                "relation": relation,
                "change": change or None,
                "size": member.size,
                "width": metadata.width,
                "height": metadata.height,
                "taken_at": metadata.taken_at,
                "sharpness": member.picture.appearance.sharpness,
            }


def dimensions(member: Member) -> str:
    return f"{member.picture.metadata.width}x{member.picture.metadata.height}"


def taken(member: Member) -> str:
    return (member.picture.metadata.taken_at or "")[:19].replace("T", " ") or "no date"


def heading(kind: str, totals: Totals) -> str:
    count, size = totals[kind]
    return f"{HEADINGS[kind]}: {counted(count, 'group')}, {file_size(size)} to win"


def unfinished(backlog: Backlog) -> str | None:
    return f"Analysis is under way, so more may be found: {backlog_summary(backlog)}." if backlog.files else None


def left_out(totals: Totals, shown: int) -> str | None:
    more = sum(count for count, _ in totals.values()) - shown
    return f"{counted(more, 'more group')} not shown; `--all` lists every one." if more > 0 else None


def lines(report: Report) -> Iterator[str]:
    kind, shown, totals = None, 0, report.totals
    for group, relations in report:
        if group.kind != kind:
            kind = group.kind
            yield from (heading(kind, totals), "")
        for member, note in zip(group.members, [group.reason, *relations], strict=True):
            label = "keep" if member is group.keeper else ""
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
