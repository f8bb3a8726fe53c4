"""Rows as JSON, CSV or aligned columns."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping, Sequence

from photod.text import printable

Rows = Iterable[Mapping[str, object]]


def write_rows(rows: Rows, columns: Sequence[str], output: str) -> None:
    """`output` is json, csv or text. The first two stream."""
    {"json": _write_json, "csv": _write_csv, "text": _write_columns}[output](rows, columns)


def _write_json(rows: Rows, columns: Sequence[str]) -> None:
    separator = "["
    for row in rows:
        print(separator, json.dumps({column: row[column] for column in columns}, default=str), sep="\n", end="")
        separator = ","
    print("\n]" if separator == "," else "[]")


def _write_csv(rows: Rows, columns: Sequence[str]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(row[column]) for column in columns] for row in rows)


def _inert(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = _cell(value)
    return f"'{text}" if not isinstance(value, int | float) and text.lstrip()[:1] in ("=", "+", "-", "@") else text


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else printable(int(value) if isinstance(value, bool) else value)


def _write_columns(rows: Rows, columns: Sequence[str]) -> None:
    from rich.cells import cell_len

    lines = [list(columns), *([_cell(row[column]) for column in columns] for row in rows)]
    widths = [max(map(cell_len, cells)) for cells in zip(*lines, strict=True)]
    for line in lines if len(lines) > 1 else []:
        print(
            "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)).rstrip()
        )


def known_facts(facts: Iterable[tuple[str, object]]) -> list[tuple[str, str]]:
    """Each label with its value as text, leaving out those with none."""
    return [(label, text) for label, value in facts if (text := _cell(value))]


def write_facts(facts: Iterable[tuple[str, object]]) -> None:
    """One subject, a labelled line for each fact that is known."""
    known = known_facts(facts)
    width = max(len(label) for label, _ in known)
    for label, text in known:
        print(f"{label:<{width}}  {text}")
