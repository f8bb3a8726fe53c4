"""Moving copies to the trash, and bringing them back."""

import json
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

from photod.actions import rewrite, trash_folders
from photod.actions.session import Session, acting, prepare
from photod.actions.trash_checks import TrashCandidate, TrashChecker
from photod.catalog import files, journal, selection, sidecars, trash, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.kinds import GroupKind, TrashState, UserVerdict
from photod.catalog.selection import Scope
from photod.catalog.trash import TrashEntry
from photod.config import Config
from photod.errors import InvalidArgument, PhotodError
from photod.progress import Progress, tracked
from photod.text import counted

type Reasons = list[tuple[Path, str]]


@dataclass(frozen=True)
class TrashPlan:
    """The copies that would go, and those that are held back."""

    merge: bool
    checker: TrashChecker = field(repr=False)  # it has read the files once already
    going: list[TrashCandidate] = field(default_factory=list)
    held: Reasons = field(default_factory=list)
    mergeable: list[Path] = field(default_factory=list)  # held back only for facts that a sidecar can carry

    @property
    def file_count(self) -> int:
        return sum(1 + len(candidate.companions) for candidate in self.going)


@dataclass(frozen=True)
class Trashed:
    moved: list[TrashEntry] = field(default_factory=list)
    held: Reasons = field(default_factory=list)  # those that were to go, and could not
    sidecars: set[Path] = field(default_factory=set)  # written by merging

    @property
    def size(self) -> int:
        return sum(entry.size for entry in self.moved)


@dataclass(frozen=True)
class Restored:
    paths: list[Path]
    problems: list[str]


def plan_trash(catalog: Catalog, config: Config, under: Path | None, merge: bool, progress: Progress) -> TrashPlan:
    if under and not under.is_dir():
        raise InvalidArgument(f"{under} is not a folder")
    prepare(catalog, config)
    checker = TrashChecker(catalog, config)
    plan, held = TrashPlan(merge, checker), []
    for group in selection.loaded(
        catalog, tracked(selection.group_ids(catalog, Scope(GroupKind.COPY, under)), progress)
    ):
        for member in group.others:
            if member.path.is_relative_to(under or "/") and not checker.is_leaving(group.keeper.path):
                candidate = checker.examine(member, group.keeper, merge=merge)
                if reason := candidate.held:
                    held.append((candidate, reason))
                elif not checker.is_leaving(member.path):
                    plan.going.append(candidate)
                    checker.suppose_trashed(candidate)
    for candidate, reason in held:
        if not checker.is_leaving(candidate.member.path):  # as another's companion
            plan.held.append((candidate.member.path, reason))
            if not merge and candidate.lacking and all(part.portable for part in candidate.lacking):
                plan.mergeable.append(candidate.member.path)
    checker.forget_plan()
    return plan


def trash_planned(catalog: Catalog, config: Config, plan: TrashPlan, progress: Progress) -> Trashed:
    with acting(catalog, config, "trash copies (cut short)") as session:
        mover = Mover(session, plan.checker)
        for candidate in tracked(plan.going, progress):
            mover.trash(candidate, merge=plan.merge)
        done = mover.finish()
        merged = f", merging into {counted(len(done.sidecars), 'sidecar')}" if done.sidecars else ""
        session.conclude(f"trash {counted(len(done.moved), 'file')}{merged}" if done.moved or merged else None)
    return done


class _Held(Exception):
    pass


class Mover:
    """Moves files to the trash, each once it and its keeper have been examined again and match their hashes."""

    def __init__(self, session: Session, checker: TrashChecker) -> None:
        self._session, self._checker = session, checker
        self._outermost = trash.outermost_paths(session.catalog)
        self._batch = f"{time.strftime('%Y-%m-%d_%H%M%S')}_{secrets.token_hex(3)}"
        self._done = Trashed()

    def trash(self, listed: TrashCandidate, picked: bool = False, merge: bool = False) -> bool:
        """`picked` means that a person saw what is lost with it, and chose so."""
        try:
            self._move(self._examined_again(listed, picked, merge), listed, picked)
        except OSError as error:
            self._done.held.append((listed.member.path, f"it cannot be moved: {error.strerror}"))
        except _Held as reason:
            self._done.held.append((listed.member.path, str(reason)))
        else:
            return True
        return False

    def finish(self) -> Trashed:
        """Have the catalog read the sidecars that were written, and say what was done."""
        sidecars.changed(self._session.catalog, [str(path) for path in self._done.sidecars])
        return self._done

    def _examined_again(self, listed: TrashCandidate, picked: bool, merge: bool) -> TrashCandidate:
        member, keeper, digests = listed.member, listed.keeper, self._checker.digests
        if stat_file(keeper.path) and digests(keeper.path) != keeper.picture.sha256:
            raise _Held("the keeper has changed since it was catalogued")
        if stat_file(member.path) and digests(member.path) != member.picture.sha256:
            raise _Held("it has changed since it was catalogued")
        if verdicts.are_kept_apart(self._session.catalog, member.picture.id, keeper.picture.id):
            raise _Held("you chose to keep it")
        candidate = self._checker.examine(member, keeper, listed.is_copy, merge)
        if candidate.bar or (candidate.held and not picked) or set(candidate.losses) - set(listed.losses):
            raise _Held(candidate.held)
        return candidate

    def _move(self, candidate: TrashCandidate, listed: TrashCandidate, picked: bool) -> None:
        catalog, member, keeper = self._session.catalog, candidate.member, candidate.keeper
        roles = {member.path: None, **{one.path: one.role for one in candidate.companions}}
        if roles.keys() - {member.path} - {one.path for one in listed.companions}:
            raise _Held("the files beside it have changed since it was listed")
        hashes = {path: self._checker.digests(path) for path in roles}
        if unreadable := next((path for path, sha256 in hashes.items() if sha256 is None), None):
            raise _Held(f"{unreadable.name} cannot be read")
        if hashes[member.path] != member.picture.sha256 or self._checker.digests(keeper.path) != keeper.picture.sha256:
            raise _Held("it or the keeper is being changed")
        self._merge(candidate)
        home = trash_folders.home_for(member.path.parent, self._session.config, self._outermost)
        action_id, entries = self._session.action_id, list[TrashEntry]()
        with catalog.transaction():
            for path, role in roles.items():
                file = files.at(catalog, path)
                entry = trash.add(
                    catalog,
                    action_id,
                    original_path=path,
                    trash_path=home / trash_folders.NAME / self._batch / path.relative_to(home),
                    sha256=hashes[path],
                    size=path.stat().st_size,
                    picture_id=file.picture_id if file else None,
                    companion_of=entries[0].id if entries else None,
                    role=role,
                    keeper_id=keeper.picture.id,
                    keeper_path=keeper.path,
                    picked=picked,
                    given_up=json.dumps(candidate.losses) if picked and not entries else None,
                    merged_path=candidate.merge.sidecar if candidate.merge else None,
                )
                entries.append(entry)
        try:
            trash_folders.put_in(catalog, entries)
            if stat_file(keeper.path) is None:  # one share mounted twice shows one file under two devices
                problems = [trash_folders.take_out(catalog, entry) for entry in entries]
                raise _Held(next(filter(None, problems), "the keeper went when it did, so it was put back"))
            self._checker.finder.removed(roles)
        finally:
            self._done.moved.extend(
                one for one in trash.with_companions(catalog, entries[0]) if one.state != TrashState.RETURNED
            )

    def _merge(self, candidate: TrashCandidate) -> None:
        if merge := candidate.merge:
            try:
                rewrite.replace(self._session, merge.sidecar, merge.old, merge.new, merge.seen)
            except OSError as error:
                raise _Held(f"{merge.sidecar.name} cannot be written: {error.strerror}") from error
            self._checker.finder.added(merge.sidecar, candidate.keeper.path)
            self._done.sidecars.add(merge.sidecar)


def trash_contents(catalog: Catalog, config: Config, under: Path | None) -> list[TrashEntry]:
    prepare(catalog, config)
    return trash.contents(catalog, under)


def restore(catalog: Catalog, config: Config, path: Path) -> Restored:
    """Bring back what came from a path or folder, with its companions. It is not offered again."""
    prepare(catalog, config)
    done = Restored([], [])
    with acting(catalog, config, "restore from the trash (cut short)") as session:
        for entry in _to_restore(catalog, path):
            trash.set_restoring_action(catalog, entry, session.action_id)
            if problem := trash_folders.take_out(catalog, entry):
                done.problems.append(problem)
                continue
            done.paths.append(entry.original_path)
            if entry.picture_id and (entry.companion_of is None or not entry.picked):
                with journal.recording(catalog, session.action_id, "verdicts"):
                    other = entry.picture_id if entry.companion_of else entry.keeper_id
                    verdicts.give(catalog, entry.picture_id, other, UserVerdict.KEEP)
        session.conclude(f"restore {counted(len(done.paths), 'file')}" if done.paths else None)
    return done


def _to_restore(catalog: Catalog, path: Path) -> list[TrashEntry]:
    """Of several files from one path, the last."""
    latest = {entry.original_path: entry for entry in trash.contents(catalog, path)}
    if not latest:
        raise PhotodError(f"nothing from {path} is in the trash; `photod trash --list` shows what is")
    entries = {other.id: other for entry in latest.values() for other in trash.with_companions(catalog, entry)}
    return [entry for entry in entries.values() if entry.state == TrashState.TRASHED]
