"""Whether a file may go to the trash: what it holds that its keeper lacks, and which files move with it."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from photod.actions import trash_folders
from photod.actions.merging import CannotMerge, Merge, plan_merge
from photod.catalog import annotations, files, links, timeline, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import stat_file
from photod.catalog.groups import Member
from photod.catalog.kinds import NoteOwner
from photod.config import Config
from photod.duplicates.best_picture import picture_loss
from photod.duplicates.keeper import is_under
from photod.duplicates.similar_groups import is_only_probable
from photod.filing.digests import Digests
from photod.media.companions import Companion, CompanionFinder, Role
from photod.media.parts.part import IN_SIDECAR, Fact, Part, missing
from photod.media.parts.reader import PartReader

_MOST_NAMED = 5  # a camera's file can hold a hundred tags that a messenger's copy lacks
_WHEN_AND_WHERE = (Fact.DATE, Fact.POSITION)


@dataclass(frozen=True)
class TrashCandidate:
    """A file that is not the keeper, and what stands in the way of trashing it."""

    member: Member
    keeper: Member
    is_copy: bool  # and not an edit or a retake
    companions: tuple[Companion, ...] = ()  # those that would go with it
    bar: str | None = None  # why it may not go at all
    lacking: tuple[Part, ...] = ()  # what it holds and the keeper does not
    picture_loss: str | None = None  # why the keeper's picture will not do
    objections: tuple[str, ...] = ()  # other reasons why it goes only if a person says so
    merge: Merge | None = None  # to be made first; what it carries is not among `lacking`

    @property
    def held(self) -> str | None:
        """Why it does not go in bulk, and starts as kept in a review."""
        only_here = f"only this one has {named(part.name for part in self.lacking)}" if self.lacking else None
        return self.bar or "; ".join(filter(None, (only_here, self.picture_loss, *self.objections))) or None

    @property
    def losses(self) -> list[str]:
        """What would be gone for good."""
        picture = ["a picture that may be better than the keeper's"] if self.picture_loss else []
        return [*picture, *dict.fromkeys(part.name for part in self.lacking)]


def named(names: Iterable[str], most: int = _MOST_NAMED) -> str:
    """The first few names, and how many more there are."""
    names = list(dict.fromkeys(names))
    shown = names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"]
    for place, (name, following) in enumerate(pairwise(list(shown))):  # a sidecar is named once, after its parts
        if IN_SIDECAR in name and name.partition(IN_SIDECAR)[2] == following.partition(IN_SIDECAR)[2]:
            shown[place] = name.partition(IN_SIDECAR)[0]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


class TrashChecker:
    """Examines files as they are on disk now. It reads each once, for as long as that stays the same."""

    def __init__(self, catalog: Catalog, config: Config) -> None:
        self._catalog, self._config = catalog, config
        self.finder, self.digests = CompanionFinder(), Digests()
        self._reader = PartReader(self.digests)
        self._leaving: set[Path] = set()
        self._promised: dict[Path, list[Part]] = defaultdict(list)

    def examine(self, member: Member, keeper: Member, is_copy: bool = True, merge: bool = False) -> TrashCandidate:
        """With `merge`, what the keeper's sidecar can take is planned to go there."""
        companions = [one for one in self.finder.companions(member.path) if one.path not in self._leaving]
        keepers = {one.path for one in self.finder.companions(keeper.path)}
        going = self._unshared(member.path, [one for one in companions if one.path not in keepers])
        if bar := self._bar(member.path, keeper.path, keepers, going):
            return TrashCandidate(member, keeper, is_copy, bar=bar)
        candidate = TrashCandidate(
            member,
            keeper,
            is_copy,
            going,
            lacking=self.lacking(member, companions, keeper, is_copy),
            picture_loss=self.picture_loss(member, keeper) if is_copy else None,
            objections=(*self._objections(member, keeper, going), *(() if is_copy else self._doubts(member, keeper))),
        )
        return self._with_merge(candidate, companions) if merge else candidate

    def suppose_trashed(self, candidate: TrashCandidate) -> None:
        """From now on, answer as if this file had been merged and had gone. For drawing up a plan."""
        self._leaving.update([candidate.member.path, *(one.path for one in candidate.companions)])
        if candidate.merge:
            self._promised[candidate.keeper.path] += candidate.merge.carried

    def is_leaving(self, path: Path) -> bool:
        return path in self._leaving

    def forget_plan(self) -> None:
        self._leaving.clear()
        self._promised.clear()

    def picture_loss(self, member: Member, keeper: Member) -> str | None:
        return picture_loss(self._catalog, member, keeper, self.finder)

    def lacking(
        self, member: Member, companions: Sequence[Companion], keeper: Member, is_copy: bool, has_file: bool = True
    ) -> tuple[Part, ...]:
        """What a photo and its companions hold that the keeper and its own do not, the most personal first.

        Another shot of course has its own time, exposure and so on. For one, only what a person would miss counts.
        """
        metadata = member.picture.metadata
        beside, their_beside = self._reader.beside(member.path, companions, metadata), self._beside(keeper)
        is_identical = member.picture.id == keeper.picture.id
        if is_identical and not missing(beside, their_beside):
            return ()
        ours = self._reader.inside(member.path, metadata) if has_file and not is_identical else []
        theirs = [*self._reader.inside(keeper.path, keeper.picture.metadata), *their_beside]
        own_beside = set(missing(beside, ours))
        lacking = missing(sorted([*ours, *beside], key=lambda part: not (part.personal or part.portable)), theirs)
        if not is_copy:
            absent = set(_WHEN_AND_WHERE) - {part.key for part in theirs}
            lacking = [part for part in lacking if part.personal or part in own_beside or part.key in absent]
        return tuple(sorted(lacking, key=lambda part: (not part.personal, part.key not in Fact)))

    def is_within_reach(self, keeper: Path, path: Path) -> bool:
        """A keeper on another file system may be on a card or a borrowed disk, or the copy may be its backup."""
        devices = {file_stat.device for file_stat in (stat_file(keeper), stat_file(path)) if file_stat}
        return is_under(keeper, self._config.prefer) or len(devices) < 2

    def link_to(self, path: Path) -> Path | None:
        """A symbolic link that would lead nowhere without the file."""
        return next((link for link in links.to(self._catalog, path) if os.path.realpath(link) == str(path)), None)

    def _beside(self, keeper: Member) -> list[Part]:
        """A symbolic link holds nothing: it may lead to the very file that is to go."""
        companions = self.finder.companions(keeper.path)
        real = [one for one in companions if stat_file(one.path) and one.path not in self._leaving]
        return [*self._reader.beside(keeper.path, real, keeper.picture.metadata), *self._promised.get(keeper.path, ())]

    def _with_merge(self, candidate: TrashCandidate, companions: Sequence[Companion]) -> TrashCandidate:
        member, keeper = candidate.member, candidate.keeper
        if not any(part.portable for part in candidate.lacking):
            return candidate
        metadata = member.picture.metadata
        ours = [*self._reader.inside(member.path, metadata), *self._reader.beside(member.path, companions, metadata)]
        theirs = [*self._reader.inside(keeper.path, keeper.picture.metadata), *self._beside(keeper)]
        try:
            if is_under(keeper.path, self._config.protect):
                raise CannotMerge("the keeper's folder is protected")
            merge = plan_merge(self.finder, keeper.path, candidate.lacking, ours, theirs)
        except CannotMerge as error:
            return replace(candidate, objections=(*candidate.objections, f"nothing can be merged: {error}"))
        left = tuple(part for part in candidate.lacking if part not in merge.carried)
        conflicts = [f"the keeper has another {_noun(part)}" for part in merge.conflicting]
        objections = (*candidate.objections, *dict.fromkeys(conflicts))
        return replace(candidate, lacking=left, objections=objections, merge=merge if merge.carried else None)

    def _unshared(self, path: Path, companions: list[Companion]) -> tuple[Companion, ...]:
        """Those that no remaining photo needs: IMG_1.MOV stays for IMG_1.HEIC when IMG_1.JPG goes."""
        while True:
            going = {path, *(one.path for one in companions)}
            unshared = [one for one in companions if set(self.finder.owners(one.path)) - going <= self._leaving]
            if len(unshared) == len(companions):
                return tuple(unshared)
            companions = unshared

    def _bar(self, path: Path, keeper: Path, keepers: Collection[Path], going: Sequence[Companion]) -> str | None:
        ours, theirs = stat_file(path), stat_file(keeper)
        if is_under(path, self._config.protect):
            return "its folder is protected"
        if theirs is None or trash_folders.NAME in keeper.parts:
            return "the keeper is no longer there"
        if ours is None or trash_folders.NAME in path.parts:
            return "it is no longer there"
        if ours.is_same_file(theirs):
            return "it is the keeper under another name"
        if path in keepers:
            return "it is the keeper's companion"
        if odd := next((one.path for one in going if stat_file(one.path) is None), None):
            return f"{odd.name} beside it is a link, or no ordinary file"
        link = next(filter(None, map(self.link_to, [path, *(one.path for one in going)])), None)
        return f"the link {link} leads to it" if link else None

    def _objections(self, member: Member, keeper: Member, going: Sequence[Companion]) -> Iterator[str]:
        catalog = self._catalog
        if not self.is_within_reach(keeper.path, member.path):
            yield "the keeper is on another file system, in a folder that is not preferred"
        if self.finder.is_clip(member.path):  # its still has come since it was catalogued
            yield f"it is the video of {self.finder.owners(member.path)[0].name}"
        twins = (files.at(catalog, one.path) for one in going if one.role in (Role.RAW, Role.TWIN))
        if any(twin and verdicts.are_kept_apart(catalog, twin.picture_id, twin.picture_id) for twin in twins):
            yield "you chose to keep a file that belongs with it"

    def _doubts(self, member: Member, keeper: Member) -> Iterator[str]:
        """Why a similar shot may be more than a worse attempt at the keeper."""
        catalog, ours, theirs = self._catalog, member.picture, keeper.picture
        entries = timeline.entries_of(catalog, [ours.id, theirs.id])
        days = [(entries[one.id].date if one.id in entries else one.metadata.taken_at) or "" for one in (ours, theirs)]
        if all(len(day) >= len("2024-05-01") for day in days) and days[0][:10] != days[1][:10]:
            yield f"it is from another day, {days[0][:10]}"
        if ours.metadata.camera and theirs.metadata.camera and ours.metadata.camera != theirs.metadata.camera:
            yield f"it is from another camera, {ours.metadata.camera}"
        if set(annotations.of(catalog, NoteOwner.PICTURE, ours.id)) - set(
            annotations.of(catalog, NoteOwner.PICTURE, theirs.id)
        ):
            yield "you have annotated it"
        if ours.metadata.duration is not None:
            yield "only one frame of a video is compared"
        elif ours.metadata.format == "RAW" and not self._has_raw(keeper):
            yield "it is a RAW file, and the keeper has none"
        elif is_only_probable(catalog, keeper, member):
            yield "it is only probably a retake"

    def _has_raw(self, member: Member) -> bool:
        roles = {one.role for one in self.finder.companions(member.path)}
        return member.picture.metadata.format == "RAW" or Role.RAW in roles


def _noun(part: Part) -> str:
    """`caption`, from `its caption in the sidecar a.xmp`."""
    return part.short_name.removeprefix("its ").removeprefix("the ")
