"""The labels file of a training folder."""

import csv
import difflib
from dataclasses import dataclass
from pathlib import Path

from photod.classify.tags import CHOICES, LABELLED
from photod.errors import PhotodError

MASKED = ("sky", "vegetation", "people")  # values 1, 2 and 3 in a mask
COLUMNS = ("file", "source", "album", "split", "upright", "mask_covers", *LABELLED)
YES_OR_NO = {"1": 1, "1.0": 1, "yes": 1, "true": 1, "0": 0, "0.0": 0, "no": 0, "false": 0}
MEANINGS = {
    **dict.fromkeys(("upright", *LABELLED), YES_OR_NO),
    **{head: {pair[0]: 0, pair[1]: 1} for head, pair in CHOICES.items()},
    "split": {"train": 0, "test": 1},
}


@dataclass(frozen=True)
class Labelled:
    number: int  # its place in the file, which seeds its variations
    photo: Path
    source: str
    album: str  # photos of one album are alike, so they never judge each other; may be empty
    held_out: bool
    upright: bool
    labels: dict[str, int]  # by head; what is unknown is absent
    mask: Path | None
    mask_covers: tuple[str, ...]


def read_labels(path: Path) -> list[Labelled]:
    """`path` is labels.csv or the folder that holds it, beside photos/ and masks/."""
    path = path / "labels.csv" if path.is_dir() else path
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            delimiter = max(",;\t", key=file.readline().count)  # spreadsheets choose by their language
            file.seek(0)
            reader = csv.reader(file, delimiter=delimiter, strict=True, skipinitialspace=True)
            lines = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except OSError as error:
        raise PhotodError(f"cannot read the labels {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise PhotodError(f"{path} is not UTF-8 text; save it again as CSV in UTF-8") from error
    except csv.Error as error:
        raise PhotodError(f"{path}, line {reader.line_num}: not valid CSV ({error})") from error
    if len(lines) < 2:
        raise PhotodError(f"{path} labels no photos; it needs a line of column names, then a line for each photo")

    rows: dict[Path, Labelled] = {}
    line = lines[0][0]
    try:
        header = _header(lines[0][1])
        for number, (line, cells) in enumerate(lines[1:]):  # noqa: B007 (the message below names the line)
            if len(cells) < len(header) or any(cells[len(header) :]):
                raise ValueError(f"{len(cells)} cells, but there are {len(header)} columns")
            row = _row(number, dict(zip(header, cells, strict=False)), path.parent)
            if rows.setdefault(row.photo, row) is not row:
                raise ValueError(f"{row.photo.name!r} is labelled twice")
    except (ValueError, OSError) as error:
        raise PhotodError(f"{path}, line {line}: {error}") from error
    return list(rows.values())


def _header(cells: list[str]) -> list[str]:
    names = [cell.lower() for cell in cells]
    if "file" not in names:
        raise ValueError(f"the first line must name the columns, one of them 'file'; found {cells!r:.200}")
    for name in names:
        if name in COLUMNS and names.count(name) > 1:
            raise ValueError(f"two columns are named {name!r}")
        for meant in difflib.get_close_matches(name, set(COLUMNS) - set(names), 1, 0.8) * (name not in COLUMNS):
            raise ValueError(f"there is no column {name!r}; did you mean {meant!r}?")
    while not names[-1]:
        names.pop()
    return names


def _row(number: int, cells: dict[str, str], folder: Path) -> Labelled:
    values = {}
    for column, meanings in MEANINGS.items():
        if text := cells.get(column, "").lower():
            if text not in meanings:
                allowed = "1, 0" if meanings is YES_OR_NO else ", ".join(meanings)
                raise ValueError(f"{column!r} must be {allowed} or empty, not {cells[column]!r}")
            values[column] = meanings[text]

    photo = folder / "photos" / cells["file"]
    if not photo.is_file():
        raise ValueError(f"there is no photo {cells['file']!r} in {folder / 'photos'}")
    covers = tuple(cells.get("mask_covers", "").lower().replace(",", " ").split())
    if not set(covers) <= set(MASKED):
        raise ValueError(f"'mask_covers' may name {', '.join(MASKED)}, not {cells['mask_covers']!r}")
    mask = (folder / "masks" / cells["file"]).with_suffix(".png") if covers else None
    if mask and not mask.is_file():
        raise ValueError(f"'mask_covers' is filled in, but there is no mask {mask}")
    held_out, upright = bool(values.pop("split", 0)), bool(values.pop("upright", 0))
    source, album = cells.get("source", "").lower() or "all", cells.get("album", "")
    return Labelled(number, photo, source, album, held_out, upright, values, mask, covers)
