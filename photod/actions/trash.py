"""Setting spare files aside, and bringing them back."""

import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from photod.actions import disk, trash_folders
from photod.actions.session import Session
from photod.actions.trash_checks import TrashCandidate, examine, whole_shot
from photod.catalog import files, journal, selection, trash, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.selection import Scope
from photod.catalog.trash import TrashEntry
from photod.config import Config
from photod.errors import PhotodError

Reasons = list[tuple[Path, str]]


@dataclass
class Plan:
    going: list[TrashCandidate] = field(default_factory=list)
    held: Reasons = field(default_factory=list)


def plan_copies(catalog: Catalog, config: Config, under: Path | None = None) -> Plan:
    plan, taken = Plan(), set[Path]()
    for group in selection.loaded(catalog, selection.group_ids(catalog, Scope("copy", under))):
        for member in group.others:
            if taken.isdisjoint((member.path, group.keeper.path)) and member.path.is_relative_to(under or "/"):
                spare = examine(catalog, config, member, group.keeper)
                if spare.held:
                    plan.held.append((member.path, spare.held))
                else:
                    plan.going.append(spare)
                    taken.update((member.path, *spare.companions))
    plan.held = [(path, reason) for path, reason in plan.held if path not in taken]
    return plan


class Mover:
    """Moves spares to the trash, each once it and its keeper have proved to be what the catalog says."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._digests = disk.Digests()
        self._outermost = trash.outermost_paths(session.catalog)
        self._batch = f"{time.strftime('%Y-%m-%d_%H%M%S')}_{secrets.token_hex(3)}"
        self.moved: list[TrashEntry] = []
        self.held: Reasons = []

    def trash(self, spare: TrashCandidate, picked: bool = False) -> bool:
        """`picked` means that a person saw what is lost with it, and chose so."""
        try:
            self._move(spare, picked)
        except OSError as error:
            self.held.append((spare.member.path, f"it cannot be moved: {error.strerror}"))
        except _Held as reason:
            self.held.append((spare.member.path, str(reason)))
        else:
            return True
        return False

    def _move(self, seen: TrashCandidate, picked: bool) -> None:
        catalog, config, member, keeper = self._session.catalog, self._session.config, seen.member, seen.keeper
        spare = examine(catalog, config, member, keeper, seen.same_picture)
        if spare.bar or (spare.losses and not picked):
            raise _Held(spare.held)
        if set(spare.losses) - set(seen.losses) or set(spare.companions) - set(seen.companions):
            raise _Held("the files beside it have changed since it was listed")
        if verdicts.are_kept_apart(catalog, member.picture.id, keeper.picture.id):
            raise _Held("you chose to keep it")
        hashes = self._verified(spare, picked)
        home = trash_folders.home_for(member.path.parent, config, self._outermost)
        action_id, entries = self._session.action_id, list[TrashEntry]()
        with catalog.transaction():
            for path, sha256 in hashes.items():
                file = files.at(catalog, path)
                entry = trash.add(
                    catalog,
                    action_id,
                    original_path=path,
                    trash_path=home / trash_folders.NAME / self._batch / path.relative_to(home),
                    sha256=sha256,
                    size=path.stat().st_size,
                    picture_id=file.picture_id if file else None,
                    companion_of=entries[0].id if entries else None,
                    keeper_id=keeper.picture.id,
                    keeper_path=keeper.path,
                    picked=picked,
                )
                entries.append(entry)
        try:
            trash_folders.put_in(catalog, entries)
            if stat_file(keeper.path) is None:  # one share mounted twice shows one file under two devices
                problems = [trash_folders.take_out(catalog, entry) for entry in entries]
                raise _Held(next(filter(None, problems), "the keeper went when it did, so it was put back"))
        finally:
            self.moved += [entry for entry in trash.shot_of(catalog, entries[0]) if entry.state != "returned"]

    def _verified(self, spare: TrashCandidate, picked: bool) -> dict[Path, str]:
        """The hashes of the files that are to go."""
        if self._digests(spare.keeper.path) != spare.keeper.picture.sha256:
            raise _Held("the keeper has changed since it was catalogued")
        if self._digests(spare.member.path) != spare.member.picture.sha256:
            raise _Held("it has changed since it was catalogued")
        hashes = {spare.member.path: spare.member.picture.sha256}
        for path in spare.companions:
            if (sha256 := self._digests(path)) is None:
                raise _Held(f"{path.name} beside it cannot be read")
            if not picked and sha256 not in map(self._digests, whole_shot(spare.keeper.path)):
                raise _Held(f"{path.name} beside it differs from the keeper's")
            hashes[path] = sha256
        return hashes


class _Held(Exception):
    pass


def trash_copies(session: Session, spares: Sequence[TrashCandidate], progress: Callable[[int, int], None]) -> Mover:
    mover = Mover(session)
    for done, spare in enumerate(spares):
        progress(done, len(spares))
        mover.trash(spare)
    return mover


def to_restore(catalog: Catalog, path: Path) -> list[TrashEntry]:
    """What came from a path or folder, with its companions. Of several files from one path, the last."""
    latest = {entry.original_path: entry for entry in trash.contents(catalog, path)}
    if not latest:
        raise PhotodError(f"nothing from {path} is in the trash; `photod trash --list` shows what is")
    shots = {other.id: other for entry in latest.values() for other in trash.shot_of(catalog, entry)}
    return [entry for entry in shots.values() if entry.state == "trashed"]


def restore(session: Session, entries: Iterable[TrashEntry]) -> list[str]:
    """Bring files back to stay, so that they are not offered again. Returns the problems."""
    catalog, problems = session.catalog, []
    for entry in entries:
        trash.set_restoring_action(catalog, entry, session.action_id)
        if problem := trash_folders.take_out(catalog, entry):
            problems.append(problem)
        elif entry.picture_id and (entry.companion_of is None or not entry.picked):
            with journal.recording(catalog, session.action_id, "verdicts"):
                other = entry.picture_id if entry.companion_of else entry.keeper_id
                verdicts.give(catalog, entry.picture_id, other, "keep")
    return problems
