"""`import` as a command: copying with a journal, removing the sources under `--move`, and taking both back."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from pathlib import Path

from photod.actions import disk
from photod.actions.session import Session, acting
from photod.catalog import files, imports, pictures
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.imports import ImportEntry, RemovedSource
from photod.config import Config
from photod.errors import UnreadablePhoto
from photod.filing import new_files
from photod.filing.copying import Copied, copy_in
from photod.filing.digests import digest
from photod.filing.library_copies import LibraryCopies
from photod.filing.plan import ImportPlan, PlannedSet
from photod.media.names import is_photo_or_video_name
from photod.pipeline.catch_up import catch_up, catching_up
from photod.pipeline.ingest import Pipeline
from photod.progress import Progress
from photod.text import counted

_REMOVALS_PER_COMMIT = 64  # each commit waits for the disk

type Reasons = list[tuple[Path, str]]


@dataclass(frozen=True)
class Imported:
    copied: int
    size: int
    removed: int  # sources, under `move`
    stayed: Reasons  # sources that `move` did not remove
    problems: Reasons  # sources that could not be read or copied
    unfiled: int  # photos and videos that are still to be imported, the problems among them


def run_import(catalog: Catalog, config: Config, plan: ImportPlan, move: bool, progress: Progress) -> Imported:
    done, stayed = Copied(), list[tuple[Path, str]]()
    with catching_up(catalog, config), acting(catalog, config, "import (cut short)") as session:
        new = sum(transfer.is_new and is_photo_or_video_name(transfer.target.name) for transfer in plan.transfers)
        with Pipeline(catalog, config) as pipeline:
            for placed in copy_in(catalog, plan, done, lambda: session.action_id):
                pipeline.notice(str(path) for path in placed if is_photo_or_video_name(path.name))
                if pipeline.is_ingesting:
                    pipeline.step()
                progress(pipeline.counts["done"], new)
            pipeline.run(lambda counts: progress(counts["done"], new))
        # Those that a killed import left, or that were moved by hand, may not be catalogued yet.
        held = (each.target for planned, _ in done.complete for each in planned.transfers if not each.is_new)
        catch_up(catalog, config, (path for path in held if is_photo_or_video_name(path.name)))
        removed = _remove_sources(session, done.complete, stayed) if move else 0
        count = max(len(done.targets), removed)
        session.conclude(f"import {counted(count, 'file')}" if count else None)
    unfiled = len(plan.sets) - len(done.complete)
    return Imported(len(done.targets), done.size, removed, stayed, plan.problems + done.problems, unfiled)


def _remove_sources(session: Session, complete: Sequence[tuple[PlannedSet, list[str]]], stayed: Reasons) -> int:
    catalog, count = session.catalog, 0
    for batch in batched(complete, _REMOVALS_PER_COMMIT, strict=False):
        going: dict[Path, RemovedSource] = {}
        for planned, hashes in batch:
            if reason := _reason_to_stay(session.config, planned, hashes):
                stayed.append((planned.transfers[0].source, reason))
                continue
            # Companions go first: without its photo, a sidecar would never be taken up by the next run.
            for each, sha256 in reversed(list(zip(planned.transfers, hashes, strict=True))):
                known = files.at(catalog, each.source) is not None
                mtime_ns = each.source.stat().st_mtime_ns
                going[each.source] = RemovedSource(0, sha256, each.source, planned.root, each.target, mtime_ns, known)
        with catalog.transaction():
            for removed in going.values():
                imports.add_removed(catalog, session.action_id, removed)
        stats = {each.source: each.file_stat for planned, _ in batch for each in planned.transfers}
        with catalog.transaction():
            for source, removed in going.items():
                try:
                    if stat_file(source) != stats[source] and digest(source) != removed.sha256:
                        stayed.append((source, "it has changed since it was copied"))
                        continue
                    source.unlink()
                except OSError as error:
                    stayed.append((source, f"it cannot be removed: {error.strerror}"))
                    continue
                count += 1
                _forget(catalog, source)
        for folder, root in {removed.source_path.parent: removed.root_path for removed in going.values()}.items():
            disk.remove_emptied(folder, root)
    return count


def _reason_to_stay(config: Config, planned: PlannedSet, hashes: Sequence[str]) -> str | None:
    """A set's files go together or not at all. A copy that this run did not make is read in full, as its source is."""
    for transfer, sha256 in zip(planned.transfers, hashes, strict=True):
        source, target = transfer.source, transfer.target
        if any(map(source.is_relative_to, config.protect)):
            return "its folder is protected"
        if not ((ours := stat_file(source)) and (theirs := stat_file(target))):
            return f"{source.name} or its copy has gone"
        # One share that is mounted twice shows one file under two devices, with the same size and times.
        is_one_file = ours[:3] == theirs[:3] and (ours.device != theirs.device or ours.inode == theirs.inode)
        if is_one_file and not transfer.is_new and source.stat().st_nlink < 2:
            return f"{target} may be the same file under another name"
        if not transfer.is_new and not digest(source) == digest(target) == sha256:
            return f"{source.name} is not byte for byte what {target} is now"
        if not new_files.attributes_of(source).items() <= new_files.attributes_of(target).items():
            return f"{source.name} has extended attributes that {target} lacks"
        if not transfer.is_new:
            new_files.sync(target)  # it may have been put there a moment ago
    return None


def _forget(catalog: Catalog, path: Path) -> None:
    files.clear_problems(catalog, [path])
    if file := files.at(catalog, path):
        files.remove(catalog, file.id)
        pictures.release(catalog, [file.picture_id])


def undo_import(catalog: Catalog, config: Config, action_id: int) -> Iterator[str]:
    """Put back removed sources, and then remove the copies. Yields the problems."""
    copies, changed = LibraryCopies(catalog, config, ()), []
    for removed in imports.removed_by(catalog, action_id):
        if problem := _put_back(removed, copies):
            yield problem
        elif removed.was_catalogued:
            changed.append(removed.source_path)
    catch_up(catalog, config, changed)  # before the copies go, so that their pictures are never without a file
    for entry in imports.made_by(catalog, action_id):
        if problem := _remove_copy(catalog, entry):
            yield problem
        else:
            disk.remove_emptied(entry.target_path.parent, entry.target_path.parents[entry.depth])


def _put_back(removed: RemovedSource, copies: LibraryCopies) -> str | None:
    source = removed.source_path
    if os.path.lexists(source):
        return None if digest(source) == removed.sha256 else f"cannot put back {source}: something else has that name"
    if not removed.root_path.is_dir():
        return f"cannot put back {source}: {removed.root_path} is not there; is its drive plugged in?"
    candidates = (removed.target_path, *(copy.path for copy in copies.listed(removed.sha256)))
    if (copy := next((path for path in candidates if digest(path) == removed.sha256), None)) is None:
        return f"cannot put back {source}: its copy {removed.target_path} has changed or gone"
    try:
        new_files.make_folder(source.parent)
        new_files.copy_to_scratch(copy, source)
        new_files.set_time(new_files.scratch_for(source), removed.mtime_ns)
        new_files.name_scratch(source)
        new_files.sync(source.parent)
    except (OSError, UnreadablePhoto) as error:
        new_files.discard_scratch(source)
        return f"cannot put back {source}: {getattr(error, 'strerror', error)}. It is at {copy}"
    return None


def _remove_copy(catalog: Catalog, entry: ImportEntry) -> str | None:
    """Only while its source is intact: a card that has been formatted since leaves the copy as the only one."""
    target = entry.target_path
    new_files.discard_scratch(target)
    if os.path.lexists(target):
        if digest(target) != entry.sha256:
            return f"{target} has changed since it was imported, so it stays" if entry.is_filed else None
        if digest(entry.source_path) != entry.sha256:
            return f"{target} stays, since its source {entry.source_path} is gone, has changed or is not plugged in"
        try:
            target.unlink()
        except OSError as error:
            return f"cannot remove {target}: {error.strerror}"
    with catalog.transaction():
        _forget(catalog, target)
        imports.forget_target(catalog, entry)
    return None
