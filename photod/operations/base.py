"""The half of `Library` that changes none of the user's files. It is all that the daemon is given."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from photod.catalog.database import Catalog, open_catalog
from photod.config import Config, load_config
from photod.errors import PhotodError
from photod.operations.arguments import AnyPath, EventName, Paths, real_path, real_paths, scope_of
from photod.pipeline.analysers import adopt_analysers
from photod.progress import Progress, silent

if TYPE_CHECKING:
    from PIL.Image import Image

    from photod.catalog.model_versions import ModelVersion
    from photod.catalog.taught import Taught
    from photod.filing.check import Checked
    from photod.filing.plan import ImportPlan
    from photod.operations.annotating import Annotated
    from photod.operations.comparing import Compared
    from photod.operations.events import ListedEvent
    from photod.operations.found import FoundPhotos
    from photod.operations.reporting import Report
    from photod.operations.rotating import ProposedRotations
    from photod.operations.scanning import Indexed, Relocated, Scanned
    from photod.operations.sheets import SplitPlan
    from photod.operations.status import Status
    from photod.operations.tagging import Boxes, Tagged
    from photod.operations.training import Trained
    from photod.operations.viewing import CataloguedFile, Timeline
    from photod.organize.annotations import Annotation
    from photod.pipeline.ingest import Pipeline
    from photod.pipeline.retraining import Retrained


class BaseLibrary:
    """Each method imports its operation when it is called, so that a quick command loads only what it needs."""

    def __init__(self, catalog: Catalog, config: Config) -> None:
        self.catalog, self.config = catalog, config

    @classmethod
    @contextmanager
    def open(
        cls, catalog: AnyPath | None = None, *, config: Config | AnyPath | None = None, create: bool = False
    ) -> Iterator[Self]:
        """Open a catalog for a `with` block: the one named, or else the config's. With `create` it may be new."""
        if not isinstance(config, Config):
            config = load_config(None if config is None else real_path(config))
        if catalog is not None:
            config = replace(config, catalog=real_path(catalog))
        with open_catalog(config.catalog, create) as opened:
            adopt_analysers(opened)
            yield cls(opened, config)

    # Cataloguing

    def scan(self, folders: Paths = (), *, verify: bool = False, progress: Progress = silent) -> Scanned:
        """Catalog the photos in these folders, or the config's. With `verify`, hash every file again."""
        from photod.operations.scanning import scan

        return scan(self.catalog, self.config, folders, verify, progress)

    def index(self, *, progress: Progress = silent) -> Indexed:
        """Run the slow analysers now, downloading their models if need be."""
        from photod.operations.scanning import index

        return index(self.catalog, self.config, progress)

    def pipeline(self) -> Pipeline:
        """`scan` and `index` a step at a time, for a caller with a loop of its own, such as the daemon."""
        from photod.pipeline.ingest import Pipeline

        return Pipeline(self.catalog, self.config, slow=True)

    def plan_import(self, sources: Paths, *, into: AnyPath | None = None, progress: Progress = silent) -> ImportPlan:
        """Work out where each photo and video of the sources would be filed. `Library.import_` carries it out."""
        from photod.filing.plan import plan_import

        library = None if into is None else real_path(into)
        return plan_import(self.catalog, self.config, real_paths(sources), library, progress)

    def plan_split(self, scans: Paths, *, to: AnyPath | None = None, progress: Progress = silent) -> SplitPlan:
        """Find the prints on the sheets among these files and folders. `Library.split` writes them."""
        from photod.operations.sheets import plan_split

        return plan_split(self.catalog, self.config, scans, to, progress)

    def copy_inbox(self) -> bool:
        """Copy what is new in the config's inboxes into its library. False if a later try may get more."""
        from photod.operations.inbox import copy_inbox

        return copy_inbox(self.catalog, self.config)

    def check(self, folder: AnyPath, *, progress: Progress = silent) -> Checked:
        """Find the files on a card, or in a folder, of which the library has no intact copy."""
        from photod.filing.check import check

        return check(self.catalog, self.config, real_path(folder), progress)

    def relocate(self, old: AnyPath, new: AnyPath, *, progress: Progress = silent) -> Relocated:
        """Follow a library that was moved or copied to another place."""
        from photod.operations.scanning import relocate

        return relocate(self.catalog, self.config, old, new, progress)

    def forget(self, folder: AnyPath) -> int:
        """Drop a folder from the catalog, and return how many files it had."""
        from photod.operations.scanning import forget

        return forget(self.catalog, self.config, folder)

    def back_up(self) -> None:
        """Copy the catalog into the folder of backups beside it."""
        from photod.catalog.backups import back_up

        back_up(self.catalog, self.config.backups)

    # Looking

    def status(self) -> Status:
        """Counts, backlog, models and the daemon."""
        from photod.operations.status import status

        return status(self.catalog, self.config)

    def problems(self) -> list[tuple[Path, str]]:
        """The files and folders that could not be read, each with the cause."""
        from photod.catalog.overview import problems

        return problems(self.catalog)

    def show(self, photo: AnyPath) -> dict[str, Any]:
        """All that is known of a photo, as `photod show --json` prints it."""
        from photod.operations.showing import show

        return show(self.catalog, photo)

    def preview(self, photo: AnyPath, *, regions: bool = False) -> Image:
        """A small upright picture of a photo. With `regions`, its sky, vegetation, people and text are marked."""
        from photod.operations.previews import preview

        return preview(self.catalog, self.config, photo, regions)

    def full_size(self, photo: AnyPath) -> Image:
        """A photo upright and in sRGB, with all its pixels."""
        from photod.operations.viewing import full_size

        return full_size(self.catalog, photo)

    def alignment(self, photo: AnyPath, onto: AnyPath) -> list[list[float]] | None:
        """The 3 x 3 matrix that lays one upright photo on another, in fractions of their sides, if there is one."""
        from photod.operations.viewing import alignment

        return alignment(self.catalog, self.config, photo, onto)

    def find_file(self, file: int | AnyPath, *, unchanged: bool = False) -> CataloguedFile | None:
        """A catalogued file by its id or path. With `unchanged`, it is an error if the disk now has something else."""
        from photod.operations.viewing import find_file

        return find_file(self.catalog, file, unchanged)

    def file(self, file: int | AnyPath, *, unchanged: bool = False) -> CataloguedFile:
        """As `find_file`, but one that is not in the catalog is an error."""
        if found := self.find_file(file, unchanged=unchanged):
            return found
        raise PhotodError(f"the catalog has no file {file}")

    def timeline(self, *, until: str | None = None, offset: int = 0, limit: int = 30) -> Timeline:
        """Some of the events, the newest first. It stays quick however many there are."""
        from photod.operations.viewing import timeline

        return timeline(self.catalog, scope_of(until=until), offset, limit)

    def search(
        self, *words: str, like: AnyPath | None = None, by: str | None = None, limit: int | None = None, **filters: Any
    ) -> FoundPhotos:
        """Find photos by what they show and by their text, or those most `like` one.

        The filters are `without`, `date`, `since`, `until`, `camera`, `near`, `within` and `event`. With
        `exact`, words match text and tags only; with `nearest`, the list goes on past where the matches stop.
        """
        from photod.operations.searching import Filters, search

        return search(self.catalog, self.config, words, Filters(**filters), like, by, limit)

    def report(self, *, limit: int | None = None, **scope: Any) -> Report:
        """The groups of duplicates, copies first. `kind`, `under`, `since` and `until` narrow them."""
        from photod.operations.reporting import report

        return report(self.catalog, self.config, scope_of(**scope), limit)

    def compare(self, a: AnyPath, b: AnyPath) -> Compared:
        """Say whether two files are duplicates, why, and how one lies on the other. They need not be catalogued."""
        from photod.operations.comparing import compare

        return compare(self.catalog, self.config, a, b)

    @staticmethod
    def compare_without_catalog(a: AnyPath, b: AnyPath, *, config: Config | None = None) -> Compared:
        """`compare` with the models that photod ships. It needs no open library."""
        from photod.operations.comparing import compare

        return compare(None, config or load_config(), a, b)

    # Rotating

    def rotate(self, photos: Paths, degrees: int) -> int:
        """Note the clockwise turn that sets photos upright, for their copies too. Returns how many were named."""
        from photod.operations.rotating import set_rotation

        return set_rotation(self.catalog, self.config, photos, degrees)

    def proposed_rotations(self, places: Paths = ()) -> ProposedRotations:
        """The turns that other programs cannot see yet: all, or those of some photos or folders."""
        from photod.operations.rotating import proposed_rotations

        return proposed_rotations(self.catalog, self.config, places)

    # Events and notes

    def events(self, *, since: str | None = None, until: str | None = None) -> list[ListedEvent]:
        """The events, oldest first."""
        from photod.operations.events import events

        return events(self.catalog, scope_of(since, until))

    def show_event(self, event: EventName) -> FoundPhotos:
        """An event's photos, in order."""
        from photod.operations.events import event_photos

        return event_photos(self.catalog, event)

    def rename_event(self, event: EventName, name: str) -> ListedEvent:
        """Name an event. An empty name brings back the default."""
        from photod.operations.events import rename

        return rename(self.catalog, self.config, event, name)

    def merge_events(self, *events: EventName) -> ListedEvent:
        """Join events into the first."""
        from photod.operations.events import merge

        return merge(self.catalog, self.config, events)

    def split_event(self, photo: AnyPath) -> tuple[ListedEvent, ListedEvent]:
        """Start a new event at this photo. Returns the old one and the new."""
        from photod.operations.events import split

        return split(self.catalog, self.config, photo)

    def move_to_event(self, photos: Paths, *, to: EventName | None = None, new: str | None = None) -> ListedEvent:
        """Move photos `to` an event, or to a `new` one of that name. No file is moved."""
        from photod.operations.events import move

        return move(self.catalog, self.config, photos, to, new)

    def annotate(
        self,
        photos: Paths = (),
        *,
        event: EventName | None = None,
        notes: str | Iterable[str] = (),
        level: str | None = None,
        date: str | None = None,
        shift: str | None = None,
        remove: bool = False,
        camera: str | None = None,
        since: str | None = None,
        until: str | None = None,
    ) -> Annotated:
        """Add notes or a date to photos or an event, `shift` their times by, say, "+9h40m", or `remove` notes.

        The date "none" takes yours back. `camera`, `since` and `until` narrow the photos, or else the whole catalog.
        """
        from photod.operations.annotating import AnnotationTarget, annotate

        target = AnnotationTarget(photos, event, camera, since, until)
        return annotate(self.catalog, self.config, target, notes, level, date, shift, remove)

    def annotations(
        self, photos: Paths = (), *, event: EventName | None = None, level: str | None = None
    ) -> list[tuple[Path | None, Annotation]]:
        """The notes on photos, each with its path, or those on an event."""
        from photod.operations.annotating import notes_on

        return notes_on(self.catalog, photos, event, level)

    # Learning

    def tag(
        self,
        photos: Paths,
        *,
        add: str | Iterable[str] = (),
        remove: str | Iterable[str] = (),
        progress: Progress = silent,
    ) -> Tagged:
        """Correct the tags of photos, or of all the photos in folders."""
        from photod.operations.tagging import tag

        return tag(self.catalog, self.config, photos, add, remove, progress)

    def teach(
        self,
        name: str,
        photos: Paths = (),
        *,
        refused: Paths = (),
        boxes: Boxes = (),
        words: str | None = None,
        progress: Progress = silent,
    ) -> Taught:
        """Teach a tag from examples or from `words`, or refine it. `refused` are photos that do not show it."""
        from photod.operations.tagging import teach

        return teach(self.catalog, self.config, name, photos, refused, boxes, progress, words)

    def tag_names(self) -> list[str]:
        """Every tag that some photo has."""
        from photod.catalog.search import tag_names

        return tag_names(self.catalog)

    def taught_tags(self) -> list[Taught]:
        """The tags that have been taught."""
        from photod.catalog import taught

        return [taught.describe(self.catalog, tag) for tag in taught.libraries(self.catalog)]

    def least_sure(self, tag: str, count: int = 10) -> list[tuple[Path, float]]:
        """The photos that a taught tag is least sure of, with its confidence."""
        from photod.catalog.taught import least_sure

        return least_sure(self.catalog, tag, count)

    def forget_tag(self, name: str) -> str:
        """Remove a taught tag from every photo. Returns its name as it was stored."""
        from photod.operations.tagging import forget_tag

        return forget_tag(self.catalog, self.config, name)

    def retrain(self, *, progress: Progress = silent) -> Retrained | None:
        """Learn from corrections. None where there is nothing new to learn from."""
        from photod.operations.retraining import retrain

        return retrain(self.catalog, self.config, progress)

    def roll_back(self, *, progress: Progress = silent) -> tuple[int, int | None]:
        """Withdraw the retrained version in force. Returns it, and the one in force now: None for the original."""
        from photod.operations.retraining import roll_back

        return roll_back(self.catalog, self.config, progress)

    def model_versions(self) -> list[ModelVersion]:
        """Each attempt at retraining, newest first."""
        from photod.catalog.model_versions import newest_first

        return newest_first(self.catalog)

    @staticmethod
    def train(
        labels: AnyPath,
        target: AnyPath,
        *,
        config: Config | None = None,
        validate: bool = True,
        teacher: bool = False,
        progress: Progress = silent,
    ) -> Trained:
        """Train heads on labelled photos and write them to a file. It needs no open library."""
        from photod.operations.training import train

        return train(config or load_config(), Path(labels), real_path(target), validate, teacher, progress)
