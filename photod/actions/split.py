"""`split`: writing each print on a sheet as a photo of its own. The sheet is only read."""

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from photod.actions import rewrite, xmp_writer
from photod.actions.session import Session, acting
from photod.catalog import files, inheritance, journal, pictures, prints, timeline, verdicts
from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog
from photod.catalog.files import FileStat, stat_file
from photod.catalog.kinds import UserVerdict
from photod.catalog.pictures import PictureRecord
from photod.config import Config
from photod.errors import UnreadablePhoto
from photod.filing.new_files import make_folder
from photod.media.read import read_photo
from photod.media.values import distinct
from photod.operations.sheets import FoundSheet, SplitPlan
from photod.organize.dating import resolve
from photod.organize.indexing import organize
from photod.pipeline.models import adopt_models
from photod.pipeline.record import record
from photod.pipeline.tasks import Read
from photod.pipeline.worker import Worker
from photod.prints.scan import CHANGED, read_scan
from photod.progress import Progress, tracked
from photod.text import counted

_LONGEST_STEM = 240  # bytes, which leaves room for a number and a suffix
_LONGEST_XMP = 60_000  # bytes; a JPEG's segment holds little more


@dataclass
class Split:
    prints: dict[Path, list[Path]] = field(default_factory=dict)  # the files that were written, by sheet
    problems: list[tuple[Path, str]] = field(default_factory=list)


def split(catalog: Catalog, config: Config, plan: SplitPlan, progress: Progress) -> Split:
    done = Split()
    with acting(catalog, config, "split sheets (cut short)") as session:
        if plan.sheets:
            catalog.remember("features", adopt_models(catalog, config)[0].features)
        for sheet in tracked(plan.sheets, progress):
            try:
                _split_sheet(session, plan, sheet, done.prints.setdefault(sheet.path, []))
            except (UnreadablePhoto, OSError) as error:
                done.problems.append((sheet.path, _cause(error)))
        done.prints = {path: written for path, written in done.prints.items() if written}
        total = counted(sum(map(len, done.prints.values())), "print")
        session.conclude(f"split {counted(len(done.prints), 'sheet')} into {total}" if done.prints else None)
    return done


def _cause(error: Exception) -> str:
    return f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)


def _split_sheet(session: Session, plan: SplitPlan, sheet: FoundSheet, written: list[Path]) -> None:
    catalog, folder = session.catalog, plan.folder or sheet.path.parent
    sheet_id = _catalogued(catalog, sheet.path, sheet.file_stat, sheet.record)
    cut = prints.cut_numbers(catalog, sheet_id)  # another command may have come first
    if not (wanted := [each for each in sheet.prints if each.number not in cut]):
        return
    organize(catalog)
    make_folder(folder)
    with ThreadPoolExecutor(session.config.workers) as threads:
        decoding = plan.decoding.pop(sheet.sha256, None) or threads.submit(
            read_scan, sheet.path, sheet.sha256, sheet.metadata
        )
        xmp, _ = _inherited_xmp(catalog, sheet_id), plan.worker.backend  # the network loads meanwhile
        scan = decoding.result()
        contents = threads.map(lambda each: scan.print_file(each.outline, each.rotation, xmp), wanted)
        spare_numbers = count(max(cut | {each.number for each in wanted}) + 1)
        for each, content in zip(wanted, contents, strict=True):
            names = (_name(sheet.path, number, scan.suffix) for number in chain([each.number], spare_numbers))
            path = next(folder / name for name in names if _is_free(folder / name, content))
            if not path.exists():
                rewrite.replace(session, path, b"", content, None)
            written.append(path)
            _catalog_print(session, plan.worker, path, sheet_id, each.number)


def _name(sheet: Path, number: int, suffix: str) -> str:
    stem = sheet.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    return f"{stem}-{number}{suffix}"


def _is_free(path: Path, content: bytes) -> bool:
    """Also if a killed run has left this very print there. A stray sidecar would be taken for its own."""
    if os.path.lexists(path):
        return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
    return not any(os.path.lexists(sidecar) for sidecar in (path.with_suffix(".xmp"), f"{path}.xmp"))


def _catalogued(catalog: Catalog, path: Path, file_stat: FileStat, analysed: PictureRecord | None) -> int:
    """The picture id of a file, which is recorded first if it comes with a description."""
    with catalog.transaction():
        if analysed:
            record(catalog, [(Read(str(path), file_stat), analysed)])
        if (file := files.at(catalog, path)) is None or file.file_stat != file_stat:
            raise UnreadablePhoto(CHANGED)
        if analysed and analysed.prints and not prints.load(catalog, [file.picture_id]):
            pictures.save(catalog, analysed)  # it was known, but awaited this analysis
    return file.picture_id


def _catalog_print(session: Session, worker: Worker, path: Path, sheet_id: int, number: int) -> None:
    """In one transaction, so that a print is never known without the sheet that it came from."""
    catalog, file_stat = session.catalog, stat_file(path)
    if file_stat is None:
        raise UnreadablePhoto(f"{path} went as soon as it was written")
    analysed = worker.record_of(read_photo(path), {})
    with catalog.transaction():
        picture_id = _catalogued(catalog, path, file_stat, analysed)
        prints.note_cut(catalog, sheet_id, number, analysed.sha256)
        with journal.recording(catalog, session.action_id, "verdicts", *inheritance.OF_A_SHEET):
            verdicts.give(catalog, sheet_id, picture_id, UserVerdict.DIFFERENT)
            inheritance.pass_on_to_print(catalog, sheet_id, picture_id)


def _inherited_xmp(catalog: Catalog, sheet_id: int) -> bytes:
    """The sheet's date and place, and the words in its file and sidecars."""
    if not (resolved := resolve(timeline.facts_of(catalog, copies_of(catalog, sheet_id)).values())):
        raise UnreadablePhoto(CHANGED)
    copies, (dated, *_), position = resolved
    facts = {"photoshop:DateCreated": dated.date if dated else ""}
    facts |= xmp_writer.position_properties(*position) if position else {}
    words: xmp_writer.Properties = {
        "dc:description": "\n".join(distinct(caption for copy in copies for caption in copy.captions)),
        "dc:subject": distinct(word for copy in copies for word in copy.keywords),
        "dc:rights": "\n".join(distinct(credit for copy in copies for credit in copy.metadata.credits)),
    }
    if len(packet := xmp_writer.merged(b"", {**facts, **words})) > _LONGEST_XMP:
        raise UnreadablePhoto("its captions and keywords are too long to pass on to its prints")
    return packet
