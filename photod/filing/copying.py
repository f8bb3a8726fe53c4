"""Carrying out a plan's copies. Threads write and verify scratch files; the caller's thread records and names them."""

import errno
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from photod.catalog import imports
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.locks import exclusive
from photod.errors import UnreadablePhoto
from photod.filing import new_files
from photod.filing.digests import digest
from photod.filing.known_files import head_checksum
from photod.filing.plan import ImportPlan, PlannedSet, Transfer

_THREADS = 2  # one reads while the other waits for the disk; more would only make a card seek
_AHEAD = 32  # sets under way at a time
_PATIENCE = 0.01  # seconds to wait for a copy before the caller gets its turn

type _Hashes = dict[Transfer, tuple[str, int]]  # of each copied file: its hash, and the checksum of its head


@dataclass
class Copied:
    """What has been done so far."""

    targets: list[Path] = field(default_factory=list)  # the new files
    size: int = 0
    complete: list[tuple[PlannedSet, list[str]]] = field(default_factory=list)  # sets that are in, with their hashes
    problems: list[tuple[Path, str]] = field(default_factory=list)


def copy_in(catalog: Catalog, plan: ImportPlan, done: Copied, action: Callable[[], int | None]) -> Iterator[list[Path]]:
    """Yields the files that are newly in place, or none, every few milliseconds. `action` gives the journal's id."""
    waiting = deque(planned for planned in plan.sets if any(transfer.is_new for transfer in planned.transfers))
    held = [planned for planned in plan.sets if not any(transfer.is_new for transfer in planned.transfers)]
    under_way: deque[tuple[PlannedSet, Future[_Hashes]]] = deque()
    with exclusive(catalog, "importing"), ThreadPoolExecutor(_THREADS) as threads:
        try:
            while waiting or under_way:
                while waiting and len(under_way) < _AHEAD:
                    under_way.append((waiting[0], threads.submit(_write, waiting.popleft())))
                wait([under_way[0][1]], _PATIENCE)
                batch = []
                while under_way and under_way[0][1].done():
                    planned, future = under_way.popleft()
                    if not isinstance(error := future.exception(), OSError | UnreadablePhoto):
                        batch.append((planned, future.result()))
                        continue
                    _fail(done, planned, error)
                    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                        waiting.clear()
                yield _place(catalog, plan.library, batch, done, action)
        finally:
            threads.shutdown(cancel_futures=True)
            for planned, _ in under_way:
                _discard(planned)
        yield _place(catalog, plan.library, [(planned, {}) for planned in held], done, action)


def _write(planned: PlannedSet) -> _Hashes:
    hashes = {}
    for transfer in planned.transfers:
        if transfer.is_new:
            new_files.make_folder(transfer.target.parent)
            hashes[transfer] = (
                new_files.copy_to_scratch(transfer.source, transfer.target),
                head_checksum(transfer.source),
            )
            if stat_file(transfer.source) != transfer.file_stat:
                raise OSError(errno.EBUSY, "it is still being written")
    return hashes


def _place(
    catalog: Catalog,
    library: Path,
    batch: list[tuple[PlannedSet, _Hashes]],
    done: Copied,
    action: Callable[[], int | None],
) -> list[Path]:
    """Each file is recorded before it is named, so that `undo` knows of it whenever a kill comes."""
    if not batch:
        return []
    first, copied = len(done.targets), [item for _, hashes in batch for item in hashes.items()]
    with catalog.transaction():
        entries = {}
        for transfer, (sha256, _) in copied:
            source, target, size = transfer.source, transfer.target, transfer.file_stat.size
            depth = len(target.parent.relative_to(library).parts)
            entries[transfer] = imports.add(catalog, action(), sha256, source, target, size, depth)
    filed, held = [], []
    for planned, hashes in batch:
        try:
            for transfer in planned.transfers:
                if transfer.is_new and _name(transfer, hashes[transfer][0]):
                    filed.append(entries.pop(transfer))
                    done.targets.append(transfer.target)
                    done.size += transfer.file_stat.size
                elif transfer.target.exists():
                    held.append((transfer, transfer.sha256 or hashes[transfer][0]))
                else:
                    raise OSError(errno.ENOENT, f"its copy {transfer.target} is not there")
        except OSError as error:
            _fail(done, planned, error)
        else:
            done.complete.append((planned, [each.sha256 or hashes[each][0] for each in planned.transfers]))
    for folder in {target.parent for target in done.targets[first:]}:
        new_files.sync(folder)
    with catalog.transaction():
        imports.mark_filed(catalog, filed)
        imports.drop(catalog, entries.values())
        for transfer, sha256 in held:
            imports.note_held(catalog, sha256, transfer.source, transfer.target, transfer.file_stat.size)
        imports.remember_hashes(catalog, ((each.file_stat, head, sha256) for each, (sha256, head) in copied))
    return done.targets[first:]


def _name(transfer: Transfer, sha256: str) -> bool:
    """False where another import has put the same bytes there since the plan was made."""
    try:
        new_files.name_scratch(transfer.target)
    except FileExistsError:
        new_files.discard_scratch(transfer.target)
        if digest(transfer.target) == sha256:
            return False
        raise OSError(errno.EEXIST, f"the name {transfer.target} has just been taken; import it again") from None
    return True


def _fail(done: Copied, planned: PlannedSet, error: BaseException) -> None:
    _discard(planned)
    done.problems.append((planned.transfers[0].source, getattr(error, "strerror", None) or str(error)))


def _discard(planned: PlannedSet) -> None:
    for transfer in planned.transfers:
        new_files.discard_scratch(transfer.target)
