"""Emptying the trash: the only place where a photo is deleted."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from photod.actions import trash_folders
from photod.actions.session import acting, prepare
from photod.actions.trash import Reasons
from photod.actions.trash_checks import TrashChecker, named
from photod.catalog import files, pictures, rewrites, trash
from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog
from photod.catalog.files import File
from photod.catalog.groups import Member
from photod.catalog.kinds import TrashState
from photod.catalog.trash import TrashEntry
from photod.config import Config
from photod.filing.new_files import sync
from photod.media.companions import Companion, Role, role_by_name
from photod.progress import Progress, tracked


@dataclass(frozen=True)
class Deletion:
    """A trashed photo with its companions, or some of them."""

    photo: TrashEntry
    entries: Sequence[TrashEntry]
    losses: Sequence[str]  # what no keeper holds; only for a photo that a person picked


@dataclass(frozen=True)
class EmptyingPlan:
    checker: TrashChecker = field(repr=False)  # it has read the files once already
    deletions: list[Deletion] = field(default_factory=list)
    spared: Reasons = field(default_factory=list)

    @property
    def entries(self) -> list[TrashEntry]:
        return [entry for deletion in self.deletions for entry in deletion.entries]


@dataclass(frozen=True)
class Emptied:
    deleted: list[TrashEntry] = field(default_factory=list)
    spared: Reasons = field(default_factory=list)


class _Spared(Exception):
    pass


def plan_emptying(catalog: Catalog, config: Config, under: Path | None, progress: Progress) -> EmptyingPlan:
    prepare(catalog, config)
    by_photo: dict[int, list[TrashEntry]] = {}
    for entry in trash.contents(catalog, under):
        by_photo.setdefault(entry.companion_of or entry.id, []).append(entry)
    plan = EmptyingPlan(TrashChecker(catalog, config))
    for entries in tracked(list(by_photo.values()), progress):
        photo, *companions = trash.with_companions(catalog, entries[0])
        try:
            plan.deletions.append(Deletion(photo, entries, _losses(catalog, plan.checker, photo, companions)))
        except _Spared as reason:
            plan.spared.extend((entry.original_path, str(reason)) for entry in entries)
    return plan


def empty_planned(catalog: Catalog, config: Config, plan: EmptyingPlan, progress: Progress) -> Emptied:
    """Each photo is checked once more, since the question may have stood unanswered for hours."""
    done = Emptied()
    with acting(catalog, config):
        for deletion in tracked(plan.deletions, progress):
            photo, *companions = trash.with_companions(catalog, deletion.photo)
            left = [entry for entry in deletion.entries if entry in (photo, *companions)]  # not restored meanwhile
            try:
                if new := set(_losses(catalog, plan.checker, photo, companions) if left else ()) - set(deletion.losses):
                    raise _Spared(f"its keeper no longer has {named(sorted(new))}")
                while left:  # the photo last, so that an interruption leaves no companion without it
                    trash_folders.delete(catalog, left[-1])
                    plan.checker.finder.removed([left[-1].trash_path])
                    done.deleted.append(left.pop())
            except _Spared as reason:
                done.spared.extend((entry.original_path, str(reason)) for entry in left)
            except OSError as error:
                done.spared.extend((entry.original_path, f"it cannot be deleted: {error.strerror}") for entry in left)
    return done


def _losses(catalog: Catalog, checker: TrashChecker, photo: TrashEntry, companions: Sequence[TrashEntry]) -> list[str]:
    """What deleting a photo and its companions would lose, all of which a person has given up. Else raises _Spared."""
    if not trash_folders.is_within_reach(photo):
        raise _Spared(f"its trash folder is not there: {photo.trash_path.parent}")
    there = [one for one in (photo, *companions) if one.state == TrashState.TRASHED and one.trash_path.exists()]
    if not there:
        return []  # deleted by hand
    if photo.state == TrashState.RETURNED:
        raise _Spared("the photo that it belongs with is no longer in the trash")
    for entry in there:
        if checker.digests(entry.trash_path) != entry.sha256:
            raise _Spared(f"{entry.trash_path.name} has changed in the trash")
        if not entry.original_path.exists() and (link := checker.link_to(entry.original_path)):
            raise _Spared(f"the link {link} leads to where it was")
    return _Accounting(catalog, checker, photo, there).losses()


class _Accounting:
    """The search for a file that holds all that one trashed photo holds."""

    def __init__(self, catalog: Catalog, checker: TrashChecker, photo: TrashEntry, there: Sequence[TrashEntry]) -> None:
        self._catalog, self._checker, self._photo = catalog, checker, photo
        self._has_file, self._place = photo in there, there[0].trash_path
        self._picture_id = photo.picture_id or photo.keeper_id
        picture = pictures.load(catalog, [self._picture_id])[self._picture_id]
        self._member = Member(0, photo.trash_path, photo.size, (0, 0), picture)
        self._companions = [
            Companion(one.trash_path, Role(one.role or role_by_name(one.trash_path.name)), photo.trash_path)
            for one in there
            if one != photo
        ]

    def losses(self) -> list[str]:
        reasons = []
        for keeper, picked in self._keepers():
            try:
                losses = self._given_up(keeper, picked) if picked else self._nothing_lost(keeper)
            except _Spared as reason:
                reasons.append(str(reason))
            else:
                for path in (keeper.path, *(one.path for one in self._checker.finder.companions(keeper.path))):
                    if files.stat_file(path):
                        sync(path)  # it may have been copied there a moment ago
                return losses
        gone = f"its keeper {self._photo.keeper_path} has gone or changed, or is no longer in the catalog"
        raise _Spared(next(iter(reasons), gone))

    def _nothing_lost(self, keeper: Member) -> list[str]:
        if not self._checker.is_within_reach(keeper.path, self._place):
            raise _Spared(f"its keeper {keeper.path} is on another file system, in a folder that is not preferred")
        if lacking := self._checker.lacking(self._member, self._companions, keeper, True, self._has_file):
            raise _Spared(f"its keeper {keeper.path} lacks {named(part.name for part in lacking)}")
        if self._has_file and (loss := self._checker.picture_loss(self._member, keeper)):
            raise _Spared(loss)
        return []

    def _given_up(self, keeper: Member, picked: TrashEntry) -> list[str]:
        """`picked` is this photo, or a keeper of it that a person has since given up for another."""
        lacking = self._checker.lacking(self._member, self._companions, keeper, False, self._has_file)
        losses, told = [part.name for part in lacking], json.loads(picked.given_up or "[]")
        is_on_record = picked == self._photo and picked.given_up is not None and self._has_file
        if is_on_record and (new := [name for name in losses if name not in told]):
            raise _Spared(f"its keeper {keeper.path} no longer has {named(new)}")
        return list(dict.fromkeys([*(told if picked == self._photo else ()), *losses]))

    def _keepers(self) -> Iterator[tuple[Member, TrashEntry | None]]:
        """The files that might do, each with the entry at which a person gave something up for it, if one did.

        First the keeper wherever it is now, rotated or not; then the keepers that it has given way to; then any copy.
        """
        catalog, picked = self._catalog, None
        entry: TrashEntry | None = self._photo
        while entry:
            picked = picked or (entry if entry.picked else None)
            line = rewrites.successors(catalog, entry.keeper_id)
            in_place = [file for file in [files.at(catalog, entry.keeper_path)] if file and file.picture_id in line]
            elsewhere = (file for id_ in line for file in files.of_picture(catalog, id_) if file not in in_place)
            yield from ((keeper, picked) for keeper in self._intact(chain(in_place, elsewhere)))
            entry = self._trashed_later(line, entry.id)
        copies = (file for id_ in copies_of(catalog, self._picture_id) for file in files.of_picture(catalog, id_))
        yield from ((keeper, None) for keeper in self._intact(copies))

    def _trashed_later(self, picture_ids: Iterable[int], entry_id: int) -> TrashEntry | None:
        """The photo as which, or with which, one of these pictures last went, if that was after the given entry."""
        last = filter(None, (trash.last_of_picture(self._catalog, picture_id) for picture_id in picture_ids))
        photos = (trash.with_companions(self._catalog, entry)[0] for entry in last)
        return max((photo for photo in photos if photo.id > entry_id), key=lambda photo: photo.id, default=None)

    def _intact(self, candidates: Iterable[File]) -> Iterator[Member]:
        for file in candidates:
            path = Path(file.path)
            if trash_folders.NAME not in path.parts:
                picture = pictures.load(self._catalog, [file.picture_id])[file.picture_id]
                if self._checker.digests(path) == picture.sha256:
                    yield Member(file.id, path, file.file_stat.size, file.file_stat[3:], picture)
