"""Which photo each of Google Takeout's JSON files describes.

Takeout names the record of IMG.JPG "IMG.JPG.json" or "IMG.JPG.supplemental-metadata.json", cuts long names short, and
numbers a second IMG.JPG as "IMG(1).JPG" but its record as "IMG.JPG(1).json". "IMG-edited.JPG" has no record of its own.
Where a record's name leaves doubt, the title inside it decides; where that does too, no photo gets it.
"""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from photod.errors import UnreadablePhoto
from photod.media.digest import open_regular
from photod.media.names import is_photo_name, is_video_name

SUPPLEMENTAL = ".supplemental-metadata"
MAX_RECORD_BYTES = 2**20  # real records have a few thousand
_LONGEST_NAME = 51  # with the suffix, without the counter
_LONGEST_RECORD_STEM = _LONGEST_NAME - len(".json")

_COUNTER = re.compile(r"(.*?)(?:\((\d{1,6})\))?", re.DOTALL)
_REPLACED = re.compile(r"""[%&'";:?*<>|/\\]""")  # Takeout writes "_" for these
_EDITED = (
    *("edited", "bearbeitet", "bewerkt", "modifié", "modifiée", "modificato", "modificata", "editado", "editada"),
    *("ha editado", "editat", "editatua", "edytowane", "edytowany", "upraveno", "upravené", "upravený", "urejeno"),
    *("uređeno", "szerkesztve", "szerkesztett", "redigert", "redigeret", "redigerad", "redigerat", "redigerede"),
    *("breytt", "muokattu", "muudetud", "rediģēts", "redaguota", "düzenlendi", "düzenlenmiş", "diedit", "na-edit"),
    *("đã chỉnh sửa", "изменено", "измененный", "отредактировано", "змінено", "відредаговано", "редактирано"),
    *("измењено", "επεξεργασμένο", "επεξεργασμένη", "ערוך", "נערך", "معدلة", "معدّلة", "تم تعديله", "ویرایش‌شده"),
    *("संपादित", "แก้ไข", "แก้ไขแล้ว", "編集済み", "已修改", "已编辑", "已編輯", "수정됨", "편집됨"),
    *("effects", "smile", "mix"),
)

type _Numbered = tuple[str, int]  # a name without its counter, and the counter or 0


def records_by_owner(folder: Path, records: Iterable[str], media: Collection[str]) -> dict[str, list[str]]:
    """For each photo or video name in `media`, the names among `records` that describe it."""
    files: dict[_Numbered, str] = {}
    for name in media:
        stem, _, suffix = name.rpartition(".")
        base, counter = _numbered(stem)
        files[_key(f"{base}.{suffix}"), counter] = name
    files |= {(_key(name), 0): name for name in media}  # "(1)" may be part of the photo's own name
    owners = {record: _named_in_full(record, files, media) for record in sorted(records)}
    claimed = set(owners.values())
    unclaimed = {key: name for key, name in files.items() if name not in claimed}
    doubtful = [record for record, owner in owners.items() if owner is None]
    owners |= dict(_by_title(folder, doubtful, unclaimed))

    found: dict[str, list[str]] = defaultdict(list)
    # A record with a counter is another's if the photo also has one under its very name.
    literal = {owner for record, owner in owners.items() if owner and record.startswith(owner)}
    for record, owner in owners.items():
        if owner and (owner not in literal or not _numbered(record[:-5])[1]):
            found[owner].append(record)
    return found | dict(_shared_with_edits(media, found, owners))


def _numbered(stem: str) -> _Numbered:
    match = _COUNTER.fullmatch(stem)
    return (match[1], int(match[2] or 0)) if match else (stem, 0)


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _described_name(record: str) -> _Numbered:
    """A record's name without ".json", the counter, and whatever is left of ".supplemental-metadata"."""
    base, counter = _numbered(record[:-5])
    first, dot, last = base.rpartition(".")
    return (first if dot and SUPPLEMENTAL.startswith(dot + last) else base), counter


def _named_in_full(record: str, files: dict[_Numbered, str], media: Collection[str]) -> str | None:
    name, counter = _described_name(record)
    return name if not counter and name in media else files.get((_key(name), counter))


def _by_title(folder: Path, records: list[str], files: dict[_Numbered, str]) -> Iterator[tuple[str, str]]:
    """Pair the records whose names were cut short, or lack the photo's suffix, with their photos."""
    by_name: dict[str, dict[int, str]] = defaultdict(dict)
    by_stem: dict[_Numbered, list[str]] = defaultdict(list)
    names_by_start: dict[str, set[str]] = defaultdict(set)
    for (name, counter), file in files.items() if records else ():
        by_name[name][counter] = file
        by_stem[name.rpartition(".")[0], counter].append(file)
        if counter or not _numbered(name.rpartition(".")[0])[1]:
            names_by_start[name[:_LONGEST_RECORD_STEM]].add(name)

    titled: dict[str, dict[int, str]] = defaultdict(dict)
    for record in records:
        base, counter = _described_name(record)
        base = _key(base)
        if len(base) < _LONGEST_RECORD_STEM and (base, counter) not in by_stem:
            continue
        title = _key(_REPLACED.sub("_", _title(folder / record)))
        stem, dot, suffix = title.rpartition(".")
        clipped = stem[: _LONGEST_NAME - len(dot + suffix)] + dot + suffix
        names_a_file = title.startswith(base) and (is_photo_name(title) or is_video_name(title))
        if names_a_file:
            name = title if title in by_name else clipped
            titled[name][counter] = record
            names_by_start[name[:_LONGEST_RECORD_STEM]].add(name)
        elif len(namesakes := by_stem.get((base, counter), [])) == 1:  # renamed together, or uploaded without a suffix
            yield record, namesakes[0]
        elif not title and len(names := names_by_start.get(base, ())) == 1 and counter in by_name[min(names)]:
            yield record, by_name[min(names)][counter]

    for name, numbered in titled.items():
        photos = by_name.get(name, {})
        if len(names_by_start[name[:_LONGEST_RECORD_STEM]]) == 1:
            yield from ((record, photos[counter]) for counter, record in numbered.items() if counter in photos)
        elif len(photos) == len(numbered):  # the records' names collided where the photos' did not
            yield from ((numbered[a], photos[b]) for a, b in zip(sorted(numbered), sorted(photos), strict=True))


def _title(path: Path) -> str:
    try:
        with open_regular(path) as file:
            title = json.loads(file.read(MAX_RECORD_BYTES))["title"]
    except UnreadablePhoto, ValueError, KeyError, TypeError, RecursionError:
        return ""
    return title if isinstance(title, str) else ""


def _shared_with_edits(
    media: Collection[str], found: dict[str, list[str]], owners: dict[str, str | None]
) -> Iterator[tuple[str, list[str]]]:
    """Give each edited picture the record of its original, which may itself be missing."""
    originals: dict[tuple[str, int], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for record, owner in owners.items():
        name, counter = _described_name(record)
        stem, _, suffix = _key(owner or name).rpartition(".")
        if owner:
            stem, counter = _numbered(stem)
        if is_photo_name(f"x.{suffix}") or is_video_name(f"x.{suffix}"):
            originals[stem, counter][suffix].append(record)
    for name in media:
        if "-" in name and name not in found and (original := _unedited(name)):
            by_suffix = originals.get(original, {})
            # An edited HEIC or RAW file comes as a JPEG.
            alike = [
                records for other, records in by_suffix.items() if is_video_name(f"x.{other}") == is_video_name(name)
            ]
            if records := by_suffix.get(name.rpartition(".")[2].lower()) or (alike[0] if len(alike) == 1 else None):
                yield name, records


def _unedited(name: str) -> _Numbered | None:
    stem, _, suffix = _key(name).rpartition(".")
    stem, counter = _numbered(stem)
    was_cut = len(f"{stem}.{suffix}") == _LONGEST_NAME
    for word in _EDITED:
        endings = [f"-{word[:length]}" for length in range(len(word), -1, -1)] if was_cut else [f"-{word}"]
        if ending := next(filter(stem.endswith, endings), None):
            original = stem.removesuffix(ending)
            return (original, counter) if counter else _numbered(original)
    return None
