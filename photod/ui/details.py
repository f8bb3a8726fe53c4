"""One photo's facts, as they are printed."""

from typing import Any

from photod.text import file_size
from photod.ui.listing import write_facts, write_rows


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
