"""The plan of an import: for each source file, where it goes or where the library already has it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from photod.catalog import files, imports, pictures, timeline
from photod.catalog.database import Catalog
from photod.catalog.files import FileStat
from photod.catalog.timeline import DateSource
from photod.config import Config
from photod.errors import InvalidArgument, UnreadablePhoto
from photod.filing.known_files import KnownFiles
from photod.filing.layout import TakenNames, folder_for, numbered
from photod.filing.library_copies import LibraryCopies
from photod.filing.sources import FileSet, read_sources
from photod.media.companions import CompanionFinder
from photod.media.metadata import Metadata
from photod.media.read import read_metadata
from photod.organize.dating import date_of_file
from photod.progress import Progress, tracked


@dataclass(frozen=True)
class Transfer:
    source: Path
    file_stat: FileStat  # of the source, when it was planned
    target: Path
    sha256: str | None = None  # given where the target holds it already; otherwise it is to be copied

    @property
    def is_new(self) -> bool:
        return self.sha256 is None


@dataclass(frozen=True)
class PlannedSet:
    root: Path
    transfers: list[Transfer]  # photos and videos before their companions


@dataclass
class ImportPlan:
    library: Path
    sets: list[PlannedSet] = field(default_factory=list)
    trashed: list[Path] = field(default_factory=list)  # left out, since the user has trashed them
    others: list[Path] = field(default_factory=list)  # left out, being no photo, video or companion
    problems: list[tuple[Path, str]] = field(default_factory=list)

    @property
    def transfers(self) -> list[Transfer]:
        return [transfer for planned in self.sets for transfer in planned.transfers]


def plan_import(
    catalog: Catalog,
    config: Config,
    sources: Sequence[Path],
    library: Path | None,
    progress: Progress,
    is_ready: Callable[[FileSet], bool] | None = None,
) -> ImportPlan:
    """With `is_ready`, the plan is the daemon's: it files no set that is not ready, and nothing a second time."""
    if (library := library or config.library) is None:
        raise InvalidArgument("say where to file them, with --into DIR or with `library` in the config")
    if library.exists() and not library.is_dir():
        raise InvalidArgument(f"{library} is not a folder")
    finder = CompanionFinder()
    found = read_sources(sources, library, config.exclude, finder)
    known = KnownFiles(catalog, LibraryCopies(catalog, config, sources, library), library, found.sets)
    if found.sets and not is_ready:  # the daemon watches the library, so its catalog is current
        known.look_through_library()
    plan = ImportPlan(library, others=found.others, problems=found.problems)
    planner = _Planner(catalog, config, library, finder, known)
    for file_set in tracked(found.sets, progress):
        try:
            if is_ready and (all(map(known.was_filed, file_set.stats)) or not is_ready(file_set)):
                continue
            if transfers := planner.transfers(file_set):
                plan.sets.append(PlannedSet(file_set.root, transfers))
            else:
                plan.trashed += file_set.stats
        except UnreadablePhoto as error:
            plan.problems.append((file_set.media[0], f"it, or a file that goes with it, cannot be read: {error}"))
    imports.remember_hashes(catalog, known.remembered)
    return plan


class _Planner:
    def __init__(
        self, catalog: Catalog, config: Config, library: Path, finder: CompanionFinder, known: KnownFiles
    ) -> None:
        self._catalog, self._config, self._library, self._finder, self._known = catalog, config, library, finder, known
        self._names = TakenNames()
        self._source_of: dict[Path, Path] = {}  # by planned target
        self._planned: defaultdict[str, list[Path]] = defaultdict(list)  # the targets of media that recur, by hash

    def transfers(self, file_set: FileSet) -> list[Transfer]:
        """None at all for a set that the user has trashed."""
        known = self._known
        copies = {path: self._copies_of(path) for path in file_set.media}
        if not any(copies.values()) and all(map(known.was_trashed, file_set.stats)):
            return []
        options = (self._beside(file_set, path, copy, copies) for path in copies for copy in copies[path])
        fewest_new = min(filter(None, options), key=lambda option: sum(each.is_new for each in option), default=None)
        transfers = fewest_new or self._afresh(file_set)
        for transfer in transfers:
            if transfer.is_new:
                is_renamed = transfer.target.name != transfer.source.name
                self._names.take(transfer.target, None if is_renamed else transfer.source.parent)
                self._source_of[transfer.target] = transfer.source
                if transfer.source in copies and known.may_be_known(transfer.source):
                    self._planned[known.hash_of(transfer.source)].append(transfer.target)
        return transfers

    def _copies_of(self, path: Path) -> list[Path]:
        planned = self._planned.get(self._known.hash_of(path), []) if self._known.may_be_known(path) else []
        return self._known.copies_of(path) + planned

    def _beside(
        self, file_set: FileSet, anchor: Path, copy: Path, copies: dict[Path, list[Path]]
    ) -> list[Transfer] | None:
        """Complete a set around one file that the library has. None where a companion's name holds other bytes."""
        transfers = []
        for source, target in self._targets(file_set, anchor, copy):
            held = copies[source] if source in copies else self._known.filed_before(source)
            if target in held or self._will_hold(target, source):
                held = [target]
            if held:
                transfers.append(Transfer(source, file_set.stats[source], held[0], self._known.hash_of(source)))
            elif self._known.was_trashed(source) and source in copies:
                continue
            elif self._names.is_free(target) and target.is_relative_to(self._library):
                transfers.append(Transfer(source, file_set.stats[source], target))
            else:
                return None
        return transfers

    def _will_hold(self, target: Path, source: Path) -> bool:
        if other := self._source_of.get(target):
            return self._known.hash_of(other) == self._known.hash_of(source)
        return self._known.holds(target, source)

    def _afresh(self, file_set: FileSet) -> list[Transfer]:
        first = file_set.media[0]
        folder = self._library / folder_for(self._config.layout, *self._date_and_camera(file_set), first)
        for stem in numbered(first.stem):
            targets = self._targets(file_set, first, folder / f"{stem}{first.suffix}")
            media = [target for source, target in targets if source in file_set.media]
            companions = [target for source, target in targets if source not in file_set.media]
            if self._names.are_free(media, companions, first.parent if stem == first.stem else folder):
                break
        return [Transfer(source, file_set.stats[source], target) for source, target in targets]

    def _targets(self, file_set: FileSet, anchor: Path, target: Path) -> list[tuple[Path, Path]]:
        """Each file's place when `anchor` goes to `target`. A companion that photos share may get two."""
        places = {anchor: target}
        counter = target.stem.removeprefix(anchor.stem) if target.stem.startswith(anchor.stem) else ""
        companions: dict[Path, Path] = {}
        for path in sorted(file_set.media, key=lambda path: path != anchor):
            place = places.setdefault(path, target.with_name(f"{path.stem}{counter}{path.suffix}"))
            for source, new in self._finder.renamed(path, place).items() if len(file_set.stats) > 1 else ():
                if source in file_set.media:
                    places.setdefault(source, new)
                elif source in file_set.stats:
                    companions.setdefault(new, source)
        return [*places.items(), *((source, new) for new, source in companions.items())]

    def _date_and_camera(self, file_set: FileSet) -> tuple[str | None, str | None]:
        """Of the first of its files that has a date. The catalog's comes first: the user may have corrected it."""
        camera = None
        for path in file_set.media:
            date, source, metadata = self._facts(path, file_set.stats[path])
            camera = metadata.camera if metadata else None
            if date and source != DateSource.FOLDER:  # such a photo is better off under that folder's name
                return date, camera
        return None, camera

    def _facts(self, path: Path, file_stat: FileStat) -> tuple[str | None, str | None, Metadata | None]:
        """Its date, where that comes from, and its metadata."""
        file = files.at(self._catalog, path)
        if file and file.file_stat[:3] == file_stat[:3]:
            for entry in timeline.entries_of(self._catalog, [file.picture_id]).values():
                picture = pictures.load(self._catalog, [file.picture_id])[file.picture_id]
                return entry.date, entry.date_source, picture.metadata
        metadata = None
        with suppress(UnreadablePhoto):  # it is filed all the same
            metadata = read_metadata(path)
        dated = date_of_file(path, metadata, self._finder)
        return (dated.date, dated.source, metadata) if dated else (None, None, metadata)
