"""Keeping the timeline, the text index and the events up to date with the files."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence

from photod.catalog import pending, timeline
from photod.catalog.copy_sets import copy_sets
from photod.catalog.database import Catalog
from photod.catalog.pending import Stage
from photod.catalog.timeline import PictureFacts, Sidecar, TimelineEntry
from photod.media.distances import clock_seconds
from photod.organize.dating import Dated, date_of
from photod.organize.events import update_events
from photod.organize.sidecars import sidecars_of
from photod.organize.traits import traits_of
from photod.organize.words import words_of

_BATCH = 2000
# Every photo would answer to its owner's name.
_ACCOUNT = re.compile(r"^(?:/var)?/(?:home|Users|media|run/media)/[^/]+(?=/.*/)|^/root(?=/)")
_NUMBER = re.compile(r"0*([0-9]+)")


def organize(catalog: Catalog) -> None:
    """Do whatever is pending."""
    while owed := pending.waiting(catalog, Stage.SIDECAR, _BATCH):
        read = list(_read_sidecars(catalog, owed))  # before the lock is taken, since a disk may be slow
        with catalog.transaction():
            for file_id, sidecar in read:
                timeline.save_sidecar(catalog, file_id, sidecar)
            pending.finish(catalog, Stage.SIDECAR, owed)
            _index(catalog, owed)
    while owed := pending.waiting(catalog, Stage.INDEX, _BATCH):
        with catalog.transaction():
            _index(catalog, owed)
    update_events(catalog)


def _read_sidecars(catalog: Catalog, picture_ids: Collection[int]) -> Iterator[tuple[int, Sidecar | None]]:
    files = timeline.untrashed_files(catalog, picture_ids)
    for (file_id, path, had_one), sidecar in zip(files, sidecars_of([path for _, path, _ in files]), strict=True):
        if sidecar or (had_one and os.path.lexists(path)):  # an unplugged drive keeps what was read from it
            yield file_id, sidecar


def _index(catalog: Catalog, picture_ids: Collection[int]) -> None:
    sets = list(copy_sets(catalog, picture_ids))
    affected = [id_ for copies in sets for id_ in copies]
    known = timeline.evidence(catalog, affected)
    entries: list[TimelineEntry] = []
    documents = {}
    for ids in sets:
        if copies := sorted(((known[id_], date_of(known[id_])) for id_ in ids if id_ in known), key=_leading):
            entries += _entries(copies)
            documents[copies[0][0].id] = _document([picture for picture, _ in copies], copies[0][1])
    timeline.save_entries(catalog, affected, entries)
    timeline.save_words(catalog, affected, documents)
    pending.finish(catalog, Stage.INDEX, affected)


def _leading(copy: tuple[PictureFacts, Dated | None]) -> tuple[object, ...]:
    """The copy that knows its date best leads, then the largest."""
    picture, dated = copy
    return (not dated, dated and dated.rank[:2], not picture.taken_at, -picture.width * picture.height, picture.sha256)


def _entries(copies: Sequence[tuple[PictureFacts, Dated | None]]) -> Iterator[TimelineEntry]:
    (lead, dated), *followers = copies
    places = [(picture.lat, picture.lon) for picture, _ in copies]
    places += [(sidecar.lat, sidecar.lon) for picture, _ in copies for sidecar in picture.sidecars]
    lat, lon = next((place for place in places if place[0] is not None), (None, None))
    date, source = dated or (None, None)
    yield TimelineEntry(lead.id, None, date, source, lat, lon, *_place_in_sequence(lead, date or ""))
    for picture, own in followers:
        # A messenger names a copy by the day on which it was sent.
        borrows = dated and own != dated and (own is None or own.source == "name")
        own_date, own_source = (date, "copy") if borrows else own or (None, None)
        yield TimelineEntry(picture.id, lead.id, own_date, own_source, lat, lon, None, None, None)


def _place_in_sequence(picture: PictureFacts, date: str) -> tuple[int, float, str]:
    """Without a time of day, a picture lies among those of its folder that have the same date, in order of name."""
    folder, _, name = picture.paths[0].rpartition("/")
    stem = _NUMBER.sub(lambda number: chr(64 + len(number[1])) + number[1], words_of(name.rpartition(".")[0]))
    if "T" in date:
        return 0, clock_seconds(date), f"{stem[-12:]} {picture.sha256[:8]}"
    stream = hashlib.blake2b(os.fsencode(f"{folder}/{date}"), digest_size=7).digest()
    return int.from_bytes(stream) + 1, 0, f"{stem} {picture.sha256[:8]}"


def _document(copies: Sequence[PictureFacts], dated: Dated | None) -> tuple[str, ...]:
    """The columns of the text index, for a lead and its followers together."""
    names, captions, faces = [dated.date[:4]] if dated else [], [], []
    for picture in copies:
        for path in picture.paths + picture.former_paths:
            names += _ACCOUNT.sub("", path.rpartition(".")[0]).split("/")
        metadata = picture.metadata
        captions += [metadata.get("caption", ""), *metadata.get("keywords", ())]
        faces += metadata.get("faces", ())
        for sidecar in picture.sidecars:
            captions += [*sidecar.captions, *sidecar.keywords]
            faces += sidecar.faces
    lead = copies[0]
    traits = traits_of(
        lead.metadata["format"], (lead.width, lead.height), lead.rotation, lead.colour_layout, lead.miniature
    )
    return tuple(words_of(" ".join(dict.fromkeys(texts))) for texts in (names, captions, faces, *traits))
