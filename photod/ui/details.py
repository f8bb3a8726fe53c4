"""All that is known of one photo."""

from typing import Any

from photod.catalog import events, files, pairs, pictures
from photod.catalog.database import Catalog
from photod.catalog.files import File
from photod.organize.annotations import all_levels
from photod.ui.listing import write_facts, write_rows
from photod.ui.text import file_size

_MOST_FILES = 20  # listed for one picture


def details(catalog: Catalog, file: File) -> dict[str, Any]:
    metadata = pictures.load(catalog, [file.picture_id])[file.picture_id].metadata
    related = [(file.picture_id, "exact", "")] + [
        (pair.a + pair.b - file.picture_id, pair.kind or "", pair.change)
        for pair in pairs.of_picture(catalog, file.picture_id)
    ]
    event_id, event, _ = events.event_of(catalog, file.picture_id) or (None, None, False)
    return {
        **files.public_row(catalog, file.id),
        "path": file.path,
        "caption": metadata.caption,
        "keywords": [*metadata.keywords, *metadata.faces],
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


def write_details(photo: dict[str, Any], output: str) -> None:
    if output == "csv":
        photo |= {
            "tags": [tag["tag"] for tag in photo["tags"]],
            "annotations": [f"{note['level']}: {note['text']}" for note in photo["annotations"]],
            "duplicates": [row["path"] for row in photo["duplicates"]],
        }
    if output != "text":
        write_rows([photo], list(photo), output)
        return
    turn = f"needs a turn of {photo['rotation']}° clockwise" if photo["rotation"] else "upright"
    tags = [
        f"{tag['tag']} ({'yours' if tag['source'] == 'user' else format(tag['confidence'], '.2f')})"
        for tag in photo["tags"]
    ]
    notes: dict[str, list[str]] = {}
    for note in photo["annotations"]:
        if note["source"] != "tag":
            notes.setdefault(note["level"], []).append(note["text"])
    write_facts(
        [
            ("path", photo["path"]),
            ("status", photo["status"]),
            ("file", f"{photo['format']}, {photo['width']} x {photo['height']}, {file_size(photo['size'])}"),
            ("sha256", photo["sha256"]),
            ("taken", photo["taken_at"]),
            ("date", None if photo["date"] == photo["taken_at"] else f"{photo['date']} ({photo['date_source']})"),
            ("event", photo["event"] and f"{photo['event']} (number {photo['event_id']})"),
            ("place", None if photo["lat"] is None else f"{photo['lat']:.6f}, {photo['lon']:.6f}"),
            ("camera", photo["camera"]),
            ("rotation", f"{turn} ({photo['rotation_source']})"),
            ("tags", tags),
            ("caption", photo["caption"]),
            ("keywords", photo["keywords"]),
            *notes.items(),
            *(
                (row["kind"], row["path"] + (f" ({row['change']})" if row["change"] else ""))
                for row in photo["duplicates"]
            ),
        ]
    )
