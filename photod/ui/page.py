"""The report as one HTML file that needs nothing else, and runs nothing."""

import base64
import io
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from photod.actions.disk import write_new, write_over
from photod.catalog.database import Catalog
from photod.catalog.groups import Group, Member
from photod.config import Config
from photod.errors import PhotodError
from photod.ui import report
from photod.ui.text import file_size, printable
from photod.ui.thumbnails import thumbnail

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


def write_page(path: Path, catalog: Catalog, config: Config, groups: Iterable[Group], totals: report.Totals) -> None:
    """Replaces an earlier report, and no other file."""
    exists = path.exists()
    if exists and not _is_a_report(path):
        raise PhotodError(f"{path} exists and is not a photod report; name a new file")
    parts = (part.encode() for part in _parts(catalog, config, groups, totals))
    (write_over if exists else write_new)(path, parts)


def _is_a_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SIGNATURE)) == _SIGNATURE


def _parts(catalog: Catalog, config: Config, groups: Iterable[Group], totals: report.Totals) -> Iterator[str]:
    yield _SIGNATURE.decode() + _HEAD
    if notice := report.unfinished(catalog):
        yield f"<p>{notice}</p>\n"
    kind, shown = None, 0
    for group in groups:
        if group.kind != kind:
            kind = group.kind
            yield f"<h2>{report.heading(kind, totals)}</h2>\n"
        yield "<section>\n" + _figure(config, group.keeper, f"Keep: {group.reason}", "keeper")
        for other in group.others:
            yield _figure(config, other, report.difference(catalog, group.keeper, other).capitalize(), "other")
        yield "</section>\n"
        shown += 1
    yield f"<p>{report.left_out(totals, shown) or ''}</p>\n" if shown else "<p>No duplicates found.</p>\n"


def _figure(config: Config, member: Member, note: str, role: str) -> str:
    picture = '<div class="absent">cannot be read now</div>'
    if image := thumbnail(config, member):
        image.thumbnail((_SIDE, _SIDE))
        image.save(jpeg := io.BytesIO(), "JPEG", quality=75)
        picture = f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}">'
    name, folder = (escape(printable(part)) for part in (member.path.name, member.path.parent))
    facts = f"{report.dimensions(member)} · {file_size(member.size)} · {report.taken(member)}"
    caption = f"<strong>{escape(note)}</strong><br>{name}<small>{folder}</small><small>{escape(facts)}</small>"
    return f'<figure class="{role}">{picture}<figcaption>{caption}</figcaption></figure>\n'
