"""`export`: upright copies of photos, with all that the catalog knows of them. Videos go as they are."""

import filecmp
import hashlib
import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from photod.actions import xmp_writer
from photod.actions.export_facts import ExportFacts, facts_to_export
from photod.actions.upright import upright_copy
from photod.catalog import pictures, selection
from photod.catalog.database import Catalog
from photod.catalog.kinds import FileStatus, GroupKind
from photod.catalog.pictures import Picture
from photod.catalog.selection import Scope
from photod.errors import PhotodError, UnreadablePhoto
from photod.filing.new_files import make_folder, write_new
from photod.media.companions import CompanionFinder, Role
from photod.media.digest import open_regular
from photod.media.names import is_photo_name, is_raw_name, is_video_name
from photod.operations.arguments import AnyPath, Paths, catalogued, real_path, real_paths, texts
from photod.progress import Progress, tracked

_LONGEST_STEM = 230  # bytes, which leaves room for a number and two suffixes
_CHUNK = 2**20
_CHANGED = "it has changed since it was catalogued; scan it again"

type _Content = bytes | Path  # or the file to copy it from


@dataclass(frozen=True)
class ExportedFile:
    source: Path
    path: Path
    is_new: bool  # False if the very same copy was there already


@dataclass
class Exported:
    files: list[ExportedFile] = field(default_factory=list)
    failures: dict[Path, str] = field(default_factory=dict)  # with the cause of each


def export(
    catalog: Catalog, to: AnyPath, photos: Paths | None, tags: str | Iterable[str], scope: Scope, progress: Progress
) -> Exported:
    folder = real_path(to)
    if not (chosen := _chosen(catalog, folder, photos, tuple(texts(tags)), scope)):
        raise PhotodError(f"no catalogued photo outside {folder} matches, so nothing was exported")
    make_folder(folder)
    target, finder, done = _TargetFolder(folder), CompanionFinder(), Exported()
    for picture_id, paths in tracked(_plain_names_first(chosen), progress):
        try:
            picture = pictures.load(catalog, [picture_id])[picture_id]
            contents = _contents(paths, picture, facts_to_export(catalog, picture, paths, finder), finder)
            done.files.append(target.add(paths[0], contents, picture.sha256))
        except UnreadablePhoto as error:
            done.failures[paths[0]] = str(error)
    return done


def _chosen(
    catalog: Catalog, folder: Path, photos: Paths | None, tags: tuple[str, ...], scope: Scope
) -> dict[int, list[Path]]:
    """The files of each picture. Keepers come first, both among pictures and among identical files."""
    found: dict[Path, int] = {}
    for named in [None] if photos is None else real_paths(photos):
        if named and not named.is_dir() and catalogued(catalog, named).status != FileStatus.PRESENT:
            raise PhotodError(f"{named} is no longer there")
        for path, picture_id in selection.photos(catalog, replace(scope, under=named), tags):
            if named in (path, folder) or not path.is_relative_to(folder):  # not earlier exports
                found[path] = picture_id
    copies, similar = (
        selection.non_keepers(catalog, kind, found.values()) for kind in (GroupKind.COPY, GroupKind.SIMILAR)
    )
    chosen = defaultdict(list)
    for path in sorted(found, key=lambda path: (path in copies, is_raw_name(path.name), path in similar, str(path))):
        chosen[found[path]].append(path)
    return chosen


def _plain_names_first(chosen: Mapping[int, list[Path]]) -> list[tuple[int, list[Path]]]:
    """Every picture's own name is given out before any number, so that a second a.jpg does not take a-2.jpg's."""
    seen: Counter[str] = Counter()
    turns = {}
    for picture_id, paths in chosen.items():
        turns[picture_id] = seen[stem := _folded(paths[0].stem)]
        seen[stem] += 1
    return sorted(chosen.items(), key=lambda item: turns[item[0]])


def _contents(paths: list[Path], picture: Picture, facts: ExportFacts, finder: CompanionFinder) -> dict[str, _Content]:
    """What to write, by the ending of its name: the copy itself, then its sidecar and its clip."""
    path = paths[0]
    if picture.metadata.duration is not None:
        sidecar = {f"{path.suffix}.xmp": xmp_writer.merged(b"", facts.properties)} if facts.adds_to_file else {}
        return {path.suffix: path, **sidecar}
    with open_regular(path) as file:
        data = file.readall()
    if hashlib.sha256(data).hexdigest() != picture.sha256:
        raise UnreadablePhoto(_CHANGED)
    copy = upright_copy(path, data, picture, facts)
    contents: dict[str, _Content] = {copy.suffix: copy.data}
    if copy.sidecar:
        contents[f"{copy.suffix}.xmp"] = copy.sidecar
    if clip := next((one.path for path in paths for one in finder.companions(path) if one.role == Role.CLIP), None):
        contents[clip.suffix if is_video_name(clip.name) else ".mp4"] = clip
    elif copy.clip:
        contents[".mp4"] = copy.clip
    return contents


def _folded(name: str) -> str:
    """A name as the file systems of memory cards, Macs and Windows compare it."""
    return unicodedata.normalize("NFC", name).casefold()


class _TargetFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._by_stem: defaultdict[str, dict[str, int]] = defaultdict(dict)  # the size of each name
        for entry in path.iterdir():
            self._note(entry)

    def add(self, source: Path, contents: Mapping[str, _Content], sha256: str) -> ExportedFile:
        """Write the files under the first stem that is free for them all."""
        stem = source.stem
        while len(os.fsencode(stem)) > _LONGEST_STEM:
            stem = stem[:-1]
        stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        options = ({stem + ending: content for ending, content in contents.items()} for stem in stems)
        wanted = next(filter(self._has_room_for, options))
        absent = [path for name in wanted if not os.path.lexists(path := self._path / name)]
        for path in absent:
            content = wanted[path.name]
            parts = [content] if isinstance(content, bytes) else _chunks(content, sha256 if content == source else None)
            write_new(path, parts, (content if isinstance(content, Path) else source).stat().st_mtime_ns)
            self._note(path)
        return ExportedFile(source, self._path / next(iter(wanted)), bool(absent))

    def _note(self, path: Path) -> None:
        self._by_stem[_folded(path.stem)][path.name] = path.lstat().st_size

    def _has_room_for(self, wanted: Mapping[str, _Content]) -> bool:
        """Not where another file has one of the names, or would be taken for the copy's sidecar, clip or still."""
        own = next(iter(wanted))
        stem, is_partner = own.rpartition(".")[0], is_photo_name if is_video_name(own) else is_video_name
        names = {*map(_folded, [*wanted, f"{own}.xmp", f"{stem}.xmp"])}
        return all(
            self._holds(name, size, wanted[name])
            if name in wanted
            else not (_folded(name) in names or is_partner(name))
            for key in (stem, own)
            for name, size in self._by_stem.get(_folded(key), {}).items()
        )

    def _holds(self, name: str, size: int, content: _Content) -> bool:
        path = self._path / name
        if isinstance(content, Path):
            return path.is_file() and filecmp.cmp(path, content, shallow=False)
        return size == len(content) and path.is_file() and path.read_bytes() == content


def _chunks(path: Path, sha256: str | None) -> Iterator[bytes]:
    digest = hashlib.sha256()
    with open_regular(path) as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
            yield chunk
    if sha256 not in (None, digest.hexdigest()):
        raise UnreadablePhoto(_CHANGED)
