"""Writing what a worker found in a file into the catalog."""

import os
from collections.abc import Iterable

from photod.catalog import files, inheritance, pending, pictures, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import File, stat_file
from photod.catalog.kinds import FileStatus, PairKind
from photod.catalog.pending import Stage
from photod.catalog.pictures import PictureRecord
from photod.duplicates.appearance import turn_between
from photod.features.signature import Signature
from photod.pipeline.analysers import jobs
from photod.pipeline.tasks import Failure, Read

ROTTED = "its bytes have changed though its size and date have not: restore it from a copy or a backup"
_SAME_SUBJECT = 0.75  # cosine of embeddings; a crop of a picture stays above it

Result = PictureRecord | int | Failure


def record(catalog: Catalog, reads: Iterable[tuple[Read, Result]]) -> tuple[list[str], dict[str, str]]:
    """Returns the paths that must be read again, and the problems by path."""
    again, displaced, problems = [], [], {}
    for task, result in reads:
        file = files.at(catalog, task.path)
        if not task.again and _has_rotted(catalog, file, task, result):
            result = Failure(ROTTED)
        if task.again:
            if isinstance(result, Failure) and result.lasting:
                pending.finish(catalog, Stage.DESCRIBE, [task.again])
            elif isinstance(result, PictureRecord) and pictures.id_of(catalog, result.sha256) == task.again:
                was = pictures.load(catalog, [task.again])[task.again].described_rotation
                pictures.save(catalog, result)
                if was != result.rotation:
                    _owe_jobs(catalog, task.again, result)
        elif stat_file(task.path) != task.file_stat:
            again.append(task.path)  # it has gone, moved or changed since
        elif isinstance(result, Failure):
            _fail(catalog, file, task, result)
            problems[task.path] = result.reason
        elif isinstance(result, int) and not pictures.is_described(catalog, result):
            again.append(task.path)
        else:
            known = file is not None and (isinstance(result, int) or bool(pictures.id_of(catalog, result.sha256)))
            picture_id = result if isinstance(result, int) else _save(catalog, result)
            _place(catalog, file, task, picture_id)
            if file and file.picture_id != picture_id:
                _succeed(catalog, file.picture_id, picture_id, known)
                displaced.append(file.picture_id)
    if displaced:
        pictures.release(catalog, displaced)
    return again, problems


def _save(catalog: Catalog, picture: PictureRecord) -> int:
    picture_id = pictures.id_of(catalog, picture.sha256)
    if not (picture_id and pictures.is_described(catalog, picture_id)):
        picture_id = pictures.save(catalog, picture)
        _owe_jobs(catalog, picture_id, picture)
    return picture_id


def _owe_jobs(catalog: Catalog, picture_id: int, picture: PictureRecord) -> None:
    for name, job in jobs().items():
        if job.wants(picture.metadata):
            pending.add(catalog, name, [picture_id])


def _has_rotted(catalog: Catalog, file: File | None, task: Read, result: Result) -> bool:
    """Other bytes under the same stat, which only a verifying scan gets to see."""
    if file is None or file.file_stat != task.file_stat:
        return False
    if isinstance(result, Failure):
        return result.lasting  # a file that still had its hash would not have been decoded
    return file.picture_id != (result if isinstance(result, int) else pictures.id_of(catalog, result.sha256))


def _fail(catalog: Catalog, file: File | None, task: Read, failure: Failure) -> None:
    files.add_problem(catalog, task.path, failure.reason, task.file_stat if failure.lasting else None)
    if file:
        files.mark_missing(catalog, [file.id])  # the picture is no longer there, so it cannot be a keeper


def _place(catalog: Catalog, file: File | None, task: Read, picture_id: int) -> None:
    """A picture that went missing and turns up elsewhere has moved, and keeps its row."""
    gone = [
        old for old in files.of_picture(catalog, picture_id, FileStatus.MISSING, 8) if not os.path.lexists(old.path)
    ]
    if file is None:
        file = next(iter(gone), None)
    else:
        for old in gone:
            if old.id != file.id and old.file_stat.is_same_file(task.file_stat):
                files.remove(catalog, old.id)  # it was renamed over this path
    files.put(catalog, file.id if file else None, task.path, picture_id, task.file_stat)


def _succeed(catalog: Catalog, old: int, new: int, known: bool) -> None:
    """A file that was saved again keeps the user's decisions, unless it is now another picture altogether.

    A picture that was `known` already may only have been given this name, as when a folder is renumbered.
    """
    both = pictures.load(catalog, (old, new))
    kind, _ = verdicts.relation(catalog, old, new)
    times = {picture.metadata.taken_at for picture in both.values()} - {None}
    if known and kind not in (PairKind.COPY, PairKind.EDIT) and (kind == PairKind.RETAKE or len(times) > 1):
        return
    turn = turn_between(both[old].appearance, both[new].appearance)
    if turn is None and (not known or kind == PairKind.EDIT) and pictures.has_features(catalog, old):
        before, after = (Signature.from_bytes(*pictures.stored_features(catalog, id_)).embedding for id_ in (old, new))
        turn = 0 if before @ after > _SAME_SUBJECT else None
    if turn is not None:
        alone = len(files.of_picture(catalog, new, limit=2)) == 1
        (inheritance.take_over if known and alone else inheritance.pass_on)(catalog, old, new, turn)
