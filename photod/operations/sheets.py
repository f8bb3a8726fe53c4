"""What `split` would do: the sheets among some files, with the prints on each."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from photod.catalog import files, pending, pictures, prints, verdicts
from photod.catalog.copy_sets import copies_of
from photod.catalog.database import Catalog
from photod.catalog.files import FileStat, stat_file
from photod.catalog.kinds import FileStatus
from photod.catalog.pending import Stage
from photod.catalog.pictures import PictureRecord
from photod.config import Config
from photod.errors import InvalidArgument, UnreadablePhoto
from photod.features.backends import prepare_backend
from photod.media.metadata import Metadata
from photod.media.names import is_photo_name
from photod.media.read import read_photo
from photod.operations.arguments import AnyPath, Paths, real_path, real_paths
from photod.pipeline.models import current_setup
from photod.pipeline.walk import walk
from photod.pipeline.worker import Worker
from photod.prints.find import may_be_scan, may_be_sheet
from photod.prints.outline import Outline
from photod.prints.read import read_prints
from photod.prints.scan import Scan, read_scan
from photod.progress import Progress, tracked

_second_core = ThreadPoolExecutor(1)  # its thread starts at first use


@dataclass(frozen=True)
class FoundPrint:
    number: int  # from 1, in reading order
    outline: Outline
    rotation: int  # the clockwise turn that sets it upright once it is straight
    size: tuple[int, int]  # upright, in the scan's pixels


@dataclass(frozen=True)
class FoundSheet:
    path: Path
    file_stat: FileStat
    sha256: str
    metadata: Metadata
    prints: list[FoundPrint]  # those that have not been cut
    record: PictureRecord | None  # where the catalog has yet to learn of it


@dataclass
class SplitPlan:
    folder: Path | None  # None: beside each sheet
    worker: Worker = field(repr=False)  # with the models that are loaded by now
    decoding: dict[str, Future[Scan]] = field(default_factory=dict, repr=False)  # by hash, of at most one sheet
    sheets: list[FoundSheet] = field(default_factory=list)
    cut_before: list[Path] = field(default_factory=list)
    repeated: list[Path] = field(default_factory=list)  # copies of a sheet that is in the plan
    others: int = 0  # files that are just photos
    problems: list[tuple[Path, str]] = field(default_factory=list)


def plan_split(catalog: Catalog, config: Config, scans: Paths, to: AnyPath | None, progress: Progress) -> SplitPlan:
    """Files that are not catalogued are looked at now. Nothing is written."""
    folder = None if to is None else real_path(to)
    if folder and folder.exists() and not folder.is_dir():
        raise InvalidArgument(f"{folder} is not a folder")
    setup = current_setup(catalog, config)
    prepare_backend(setup.features, setup.model_folder)
    plan, found = SplitPlan(folder, Worker(setup)), []
    owed = set(pending.waiting(catalog, Stage.DESCRIBE))
    paths = list(dict.fromkeys(_photos_at(real_paths(scans), config, plan)))
    for path in tracked(paths, progress):
        try:
            sheet = _sheet_at(catalog, path, plan, owed, is_only=len(paths) == 1)
        except UnreadablePhoto as error:
            plan.problems.append((path, str(error)))
            continue
        plan.others += sheet is None
        found += [sheet] if sheet else []
    taken: set[str | int] = set()
    for sheet in sorted(found, key=lambda each: -each.metadata.width * each.metadata.height):
        picture_id = pictures.id_of(catalog, sheet.sha256)
        same: set[str | int] = {sheet.sha256, *(copies_of(catalog, picture_id) if picture_id else ())}
        if not sheet.prints:
            plan.cut_before.append(sheet.path)
        elif same & taken:
            plan.repeated.append(sheet.path)
        else:
            plan.sheets.append(sheet)
        taken |= same
    plan.sheets.sort(key=lambda each: each.path)
    return plan


def _photos_at(paths: list[Path], config: Config, plan: SplitPlan) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
            continue
        for listing in walk([path], config.exclude, is_photo_name):
            plan.problems += [(Path(failed), cause) for failed, cause in listing.errors.items()]
            yield from map(Path, [*listing.files, *listing.linked])


def _sheet_at(catalog: Catalog, path: Path, plan: SplitPlan, owed: set[int], is_only: bool) -> FoundSheet | None:
    if (file_stat := stat_file(path)) is None:
        raise UnreadablePhoto("there is no such file")
    file, record = files.at(catalog, path), None
    if file and (file.status, file.file_stat) == (FileStatus.PRESENT, file_stat) and file.picture_id not in owed:
        picture = pictures.load(catalog, [file.picture_id])[file.picture_id]
        sha256, metadata, picture_id = picture.sha256, picture.metadata, picture.id
        stored = tuple(prints.load(catalog, [picture.id]).get(picture.id, ()))
        if is_only and stored:
            _start_decoding(plan, path, sha256, metadata)
    else:
        photo = read_photo(path)
        if is_only and may_be_scan(photo.metadata) and may_be_sheet(photo.pixels):
            _second_core.submit(lambda: plan.worker.backend)
            _start_decoding(plan, path, photo.sha256, photo.metadata)
        if not (found := read_prints(path, photo)):
            return None
        sha256, metadata, picture_id = photo.sha256, photo.metadata, pictures.id_of(catalog, photo.sha256) or 0
        by_user = verdicts.has_user_rotation(catalog, picture_id)
        rotation = pictures.load(catalog, [picture_id])[picture_id].rotation if by_user else None
        record = plan.worker.record_of(photo, found, rotation)
        stored = tuple(record.prints)
    if not stored or prints.is_cut_print(catalog, sha256):
        return None
    cut, left = prints.cut_numbers(catalog, picture_id), []
    for number, each in enumerate(stored, 1):
        outline = Outline(*each.outline)
        width, height = outline.size(max(metadata.width, metadata.height))
        if number not in cut:
            size = (height, width) if each.rotation % 180 else (width, height)
            left.append(FoundPrint(number, outline, each.rotation, size))
    return FoundSheet(path, file_stat, sha256, metadata, left, record)


def _start_decoding(plan: SplitPlan, path: Path, sha256: str, metadata: Metadata) -> None:
    """Use the second core while the prints are found. The decoders of other formats silence the whole process."""
    if metadata.format == "JPEG":
        plan.decoding[sha256] = _second_core.submit(read_scan, path, sha256, metadata)
