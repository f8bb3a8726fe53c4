"""`show`: all that is known of one photo."""

from typing import Any

from photod.catalog import events, files, pairs, pictures, places, timeline
from photod.catalog.database import Catalog
from photod.catalog.kinds import PairKind
from photod.media.values import distinct, joined
from photod.operations.arguments import AnyPath, catalogued
from photod.organize.annotations import all_levels

_MOST_FILES = 20  # listed for one picture


def show(catalog: Catalog, photo: AnyPath) -> dict[str, Any]:
    file = catalogued(catalog, photo)
    related = [(file.picture_id, PairKind.EXACT, "")] + [
        (pair.a + pair.b - file.picture_id, pair.kind or "", pair.change)
        for pair in pairs.of_picture(catalog, file.picture_id)
    ]
    event_id, event, _ = events.event_of(catalog, file.picture_id) or (None, None, False)
    place = places.of_pictures(catalog, [file.picture_id]).get(file.picture_id)
    facts = timeline.facts_of(catalog, [file.picture_id])[file.picture_id]
    return {
        **files.public_row(catalog, file.id),
        "path": file.path,
        **{name: getattr(place, name, None) for name in ("district", "city", "region", "country")},
        "caption": joined(facts.captions),
        "keywords": list(distinct(facts.keywords + facts.faces)),
        "tags": [
            {"tag": tag, "confidence": confidence, "source": source}
            for tag, confidence, source in pictures.tags_of(catalog, file.picture_id)
        ],
        "event_id": event_id,
        "event": event,
        "annotations": [note._asdict() for note in all_levels(catalog, file.picture_id)],
        "duplicates": [
            {"path": other.path, "kind": kind, "change": change}
            for picture_id, kind, change in related
            for other in files.of_picture(catalog, picture_id, limit=_MOST_FILES)
            if not other.file_stat.is_same_file(file.file_stat)
        ],
    }
