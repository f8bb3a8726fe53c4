"""One-line summaries that several commands print."""

from typing import TYPE_CHECKING

from photod.text import counted, duration, file_size

if TYPE_CHECKING:
    from photod.catalog.card_checks import CardCheck
    from photod.catalog.overview import Backlog


def groups_summary(totals: dict[str, tuple[int, int]]) -> str:
    parts = [
        f"{counted(count, 'group')} of {name} ({file_size(size)} to win)"
        for name, (count, size) in (("copies", totals["copy"]), ("similar shots", totals["similar"]))
        if count
    ]
    return " and ".join(parts) or "none"


def card_summary(card: CardCheck) -> str:
    if card.files is None:
        return f"{card.path} is being checked"
    if card.doubts:
        return f"{card.path} is not safe to format: {card.doubts:,} without a copy; `photod check` lists them"
    return f"{card.path} is safe to format: the library has a verified copy of its {counted(card.files, 'file')}"


def backlog_summary(backlog: Backlog) -> str:
    left = f", about {duration(backlog.seconds_left)} left" if backlog.seconds_left else ""
    return f"{counted(backlog.files, 'photo')} still to analyse{left}" if backlog.files else "none"
