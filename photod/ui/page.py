"""The report as one HTML file that needs nothing else, and runs nothing."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from pathlib import Path

from photod.actions.disk import write_new, write_over
from photod.catalog.groups import Member
from photod.errors import PhotodError, UnreadablePhoto
from photod.library import Library
from photod.operations.reporting import Report
from photod.text import file_size, printable
from photod.ui import report

_SIDE = 320
_SIGNATURE = b'<!doctype html>\n<meta charset="utf-8">\n<meta name="generator" content="photod">\n'
_HEAD = """<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Duplicates</title>
<style>
:root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; }
body { margin: 2em; }
section { display: flex; flex-wrap: wrap; gap: 12px; padding: 14px 0; border-top: 1px solid #8885; }
figure { width: 280px; margin: 0; padding: 8px; border: 2px solid #8883; border-radius: 8px; overflow-wrap: anywhere; }
figure.keeper { border-color: #2a9d55; }
.keeper strong { color: #2a9d55; }
img, .absent { display: block; width: 280px; height: 210px; object-fit: contain; margin-bottom: 6px; }
.absent { display: grid; place-items: center; background: #8882; }
small { display: block; opacity: .7; }
</style>
<h1>Duplicates</h1>
"""


def write_page(path: Path, library: Library, found: Report) -> None:
    """Replaces an earlier report, and no other file."""
    exists = path.exists()
    if exists and not _is_a_report(path):
        raise PhotodError(f"{path} exists and is not a photod report; name a new file")
    parts = (part.encode() for part in _parts(library, found))
    (write_over if exists else write_new)(path, parts)


def _is_a_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def _parts(library: Library, found: Report) -> Iterator[str]:
    yield _SIGNATURE.decode() + _HEAD
    if notice := report.unfinished(found.backlog):
        yield f"<p>{notice}</p>\n"
    kind, shown, totals = None, 0, found.totals
    for group, relations in found:
        if group.kind != kind:
            kind = group.kind
            yield f"<h2>{report.heading(kind, totals)}</h2>\n"
        yield "<section>\n" + _figure(library, group.keeper, f"Keep: {group.reason}", "keeper")
        for other, relation in zip(group.others, relations, strict=True):
            yield _figure(library, other, str(relation).capitalize(), "other")
        yield "</section>\n"
        shown += 1
    yield f"<p>{report.left_out(totals, shown) or ''}</p>\n" if shown else "<p>No duplicates found.</p>\n"


def _figure(library: Library, member: Member, note: str, role: str) -> str:
    picture = '<div class="absent">cannot be read now</div>'
    with suppress(UnreadablePhoto):
        image = library.preview(member.path)
        image.thumbnail((_SIDE, _SIDE))
        image.save(jpeg := io.BytesIO(), "JPEG", quality=75)
        picture = f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}">'
    name, folder = (escape(printable(part)) for part in (member.path.name, member.path.parent))
    facts = f"{report.dimensions(member)} · {file_size(member.size)} · {report.taken(member)}"
    caption = f"<strong>{escape(note)}</strong><br>{name}<small>{folder}</small><small>{escape(facts)}</small>"
    return f'<figure class="{role}">{picture}<figcaption>{caption}</figcaption></figure>\n'
