"""Keeping the timeline, the text index and the events up to date with the files."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from photod.catalog import events, pending, places, text_index, timeline
from photod.catalog.copy_sets import copy_sets
from photod.catalog.database import Catalog
from photod.catalog.pending import Stage
from photod.catalog.places import Place
from photod.catalog.text_index import PictureWords
from photod.catalog.timeline import PictureFacts, Sidecar, TimelineEntry
from photod.media.companions import CompanionFinder
from photod.media.distances import Position, clock_seconds
from photod.organize import zones
from photod.organize.dating import Dated, Resolved, resolve
from photod.organize.events import update_events
from photod.organize.sidecars import sidecar_of
from photod.organize.traits import traits_of
from photod.organize.words import words_of

_BATCH = 2000
# Every photo would answer to its owner's name.
_ACCOUNT = re.compile(r"^(?:/var)?/(?:home|Users|media|run/media)/[^/]+(?=/.*/)|^/root(?=/)")
_NUMBER = re.compile(r"0*([0-9]+)")
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])")  # where the words of BirthdayParty meet


def organize(catalog: Catalog) -> None:
    """Do whatever is pending."""
    finder = CompanionFinder()
    while owed := pending.waiting(catalog, Stage.SIDECAR, _BATCH):
        read = list(_read_sidecars(catalog, owed, finder))  # before the lock is taken, since a disk may be slow
        with catalog.transaction():
            for file_id, sidecar in read:
                timeline.save_sidecar(catalog, file_id, sidecar)
            pending.finish(catalog, Stage.SIDECAR, owed)
            _index(catalog, owed)
    while owed := pending.waiting(catalog, Stage.INDEX, _BATCH):
        with catalog.transaction():
            _index(catalog, owed)
    update_events(catalog)


def _read_sidecars(
    catalog: Catalog, picture_ids: Collection[int], finder: CompanionFinder
) -> Iterator[tuple[int, Sidecar | None]]:
    for file_id, path, had_one in timeline.untrashed_files(catalog, picture_ids):
        sidecar = sidecar_of(Path(path), finder)
        if sidecar or (had_one and os.path.lexists(path)):  # an unplugged drive keeps what was read from it
            yield file_id, sidecar


def _index(catalog: Catalog, picture_ids: Collection[int]) -> None:
    sets = list(copy_sets(catalog, picture_ids))
    affected = [id_ for copies in sets for id_ in copies]
    known = timeline.facts_of(catalog, affected)
    entries: list[TimelineEntry] = []
    texts, visited = {}, set[Place]()
    for ids in sets:
        if picture := resolve(known[id_] for id_ in ids if id_ in known):
            place = _place_at(picture.position)
            entries += _entries(picture, place)
            texts[picture.copies[0].id] = _words(picture.copies, picture.dates[0])
            visited.update([place] if place else [])
    places.save(catalog, visited)
    text_index.save(catalog, affected, texts)
    events.name_again(catalog, affected)
    pending.finish(catalog, Stage.INDEX, affected)
    _save_in_true_time(catalog, affected, entries)


def _place_at(position: Position | None) -> Place | None:
    if position is None:
        return None
    from photod.organize.places import place_at  # most commands need no gazetteer

    return place_at(position)


def _save_in_true_time(catalog: Catalog, picture_ids: Collection[int], entries: Sequence[TimelineEntry]) -> None:
    """Save first the entries that know their zone, since the others take theirs from those."""
    clocks = {e.picture_id: e.clock for e in entries if e.clock is not None and e.utc_offset is None}
    changed = timeline.save_entries(
        catalog, set(picture_ids) - clocks.keys(), [entry for entry in entries if entry.picture_id not in clocks]
    )
    guessed = [
        entry._replace(moment=zones.guessed_moment(catalog, clocks[entry.picture_id]))
        for entry in entries
        if entry.picture_id in clocks
    ]
    changed |= timeline.save_entries(catalog, clocks, guessed)
    pending.add(catalog, Stage.INDEX, zones.wrongly_guessed(catalog, changed))


def _entries(picture: Resolved, place: Place | None) -> Iterator[TimelineEntry]:
    lead, (lat, lon) = picture.copies[0], picture.position or (None, None)
    for copy, dated in zip(picture.copies, picture.dates, strict=True):
        date, source = (dated.date, dated.source) if dated else (None, None)
        entry = TimelineEntry(copy.id, None, date, source, lat, lon, place.id if place else None)
        yield _in_sequence(entry, lead, dated, picture.position) if copy is lead else entry._replace(lead_id=lead.id)


def _in_sequence(entry: TimelineEntry, lead: PictureFacts, dated: Dated | None, at: Position | None) -> TimelineEntry:
    """Without a time of day, a picture lies among those of its folder that have the same date, in order of name."""
    folder, _, name = lead.paths[0].rpartition("/")
    stem = _NUMBER.sub(lambda number: chr(64 + len(number[1])) + number[1], words_of(name.rpartition(".")[0]))
    if not dated or "T" not in dated.date:
        stream = hashlib.blake2b(os.fsencode(f"{folder}/{entry.date or ''}"), digest_size=7).digest()
        return entry._replace(stream=int.from_bytes(stream) + 1, moment=0, position=f"{stem} {lead.sha256[:8]}")
    entry = entry._replace(stream=0, position=f"{stem[-12:]} {lead.sha256[:8]}")
    if not dated.is_local_time_known:
        return entry._replace(moment=datetime.fromisoformat(dated.date).timestamp())
    clock, offset = clock_seconds(dated.date), zones.own_utc_offset(dated.date, at)
    return entry._replace(moment=clock - (offset or 0), clock=clock, utc_offset=offset)


def _words(copies: Sequence[PictureFacts], dated: Dated | None) -> PictureWords:
    """The text that finds a lead and its followers together."""
    names = [dated.date[:4]] if dated else []
    stems, captions, faces = list[str](), list[str](), list[str]()
    for picture in copies:
        for path in picture.paths + picture.former_paths:
            names += _ACCOUNT.sub("", path.rpartition(".")[0]).split("/")
            stems.append(f"| {words_of(names[-1])}")
        captions += picture.captions + picture.keywords
        faces += picture.faces
    names += [_HUMP.sub(" ", name) for name in names]
    lead, metadata = copies[0], copies[0].metadata
    size = metadata.width, metadata.height
    traits = traits_of(metadata.format, size, lead.rotation, lead.colour_layout, lead.miniature)
    columns = (words_of(" ".join(dict.fromkeys(texts))) for texts in (names, captions, faces, *traits))
    return PictureWords._make([*columns, "".join(dict.fromkeys(stems))])
