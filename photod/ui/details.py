"""One photo's facts, as they are printed."""

from datetime import timedelta
from typing import Any

from photod.text import file_size
from photod.ui.listing import write_facts, write_rows

_PLACE_NAMES = ("district", "city", "region", "country")


def write_details(photo: dict[str, Any], output: str) -> None:
    if output == "csv":
        photo |= {
            "tags": [tag["tag"] for tag in photo["tags"]],
            "annotations": [f"{note['level']}: {note['text']}" for note in photo["annotations"]],
            "duplicates": [row["path"] for row in photo["duplicates"]],
        }
    if output != "text":
        write_rows([photo], list(photo), output)
    else:
        write_facts(facts(photo))


def facts(photo: dict[str, Any]) -> list[tuple[str, object]]:
    """What `Library.show` gives, as labelled lines."""
    turn = f"needs a turn of {photo['rotation']}° clockwise" if photo["rotation"] else "upright"
    date = (
        f"{photo['date']} ({photo['date_source']})"
        if photo["date"]
        else "unknown; the time above is a scanner's or an unset clock's"
    )
    tags = [
        f"{tag['tag']} ({'yours' if tag['source'] == 'user' else format(tag['confidence'], '.2f')})"
        for tag in photo["tags"]
    ]
    notes: dict[str, list[str]] = {}
    for note in photo["annotations"]:
        if note["source"] != "tag":
            notes.setdefault(note["level"], []).append(note["text"])
    return [
        ("path", photo["path"]),
        ("status", photo["status"]),
        ("file", f"{photo['format']}, {photo['width']} x {photo['height']}, {file_size(photo['size'])}"),
        ("length", None if photo["duration"] is None else str(timedelta(seconds=round(photo["duration"])))),
        ("sha256", photo["sha256"]),
        ("taken", photo["taken_at"]),
        ("date", None if photo["date"] == photo["taken_at"] else date),
        ("event", photo["event"] and f"{photo['event']} (number {photo['event_id']})"),
        ("place", ", ".join(dict.fromkeys(filter(None, map(photo.get, _PLACE_NAMES))))),
        ("position", None if photo["lat"] is None else f"{photo['lat']:.6f}, {photo['lon']:.6f}"),
        ("camera", photo["camera"]),
        ("rotation", f"{turn} ({photo['rotation_source']})" if photo["duration"] is None else None),
        ("tags", tags),
        ("caption", photo["caption"]),
        ("keywords", photo["keywords"]),
        *notes.items(),
        *((row["kind"], row["path"] + (f" ({row['change']})" if row["change"] else "")) for row in photo["duplicates"]),
    ]
