"""Making the catalog's rotations visible to other programs, without encoding any picture again."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from stat import S_IWUSR

import numpy as np
from PIL import Image

from photod.actions import rewrite, xmp_writer
from photod.actions.patching import CannotPatch, turned_orientation, with_orientation
from photod.actions.session import Session
from photod.actions.sidecars import new_sidecar_for, sidecars_of
from photod.actions.trash import Reasons
from photod.catalog import files, journal, pictures, selection, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import FileStat, stat_file
from photod.catalog.pictures import Picture
from photod.catalog.selection import Scope
from photod.config import Config
from photod.duplicates.keeper import is_under
from photod.errors import UnreadablePhoto
from photod.features.description import turned
from photod.media.read import Photo, read_photo
from photod.media.xmp import read_sidecar
from photod.pipeline.catch_up import catch_up, catching_up

_TAGGED_FORMATS = ("JPEG", "PNG", "TIFF")
_Write = tuple[Path, bytes, bytes, FileStat | None]  # the arguments of rewrite.replace


@dataclass(frozen=True)
class Turn:
    path: Path
    picture: Picture
    by_user: bool

    @property
    def orientation(self) -> int:
        return turned_orientation(self.picture.metadata.orientation, self.picture.rotation)

    @property
    def by_tag(self) -> bool:
        metadata = self.picture.metadata
        return bool(self.picture.rotation) and metadata.format in _TAGGED_FORMATS and metadata.pages == 1


class _Held(Exception):
    pass


def plan_turns(catalog: Catalog, config: Config, places: Iterable[Path | None]) -> tuple[list[Turn], Reasons]:
    found = dict(photo for place in places for photo in selection.turned_photos(catalog, Scope(under=place)))
    known = pictures.load(catalog, set(found.values()))
    turns, held = [], []
    for path, picture_id in found.items():
        turn = Turn(path, known[picture_id], verdicts.has_user_rotation(catalog, picture_id))
        try:
            if _is_needed(turn, config):
                turns.append(turn)
        except _Held as reason:
            held.append((path, str(reason)))
    return turns, held


def _is_needed(turn: Turn, config: Config) -> bool:
    """A sidecar leaves the photo's bytes, and so its rotation in the catalog, as they were. It is its own record."""
    own = turn.picture.metadata.orientation or 1
    try:
        said = {read_sidecar(path).orientation for path in sidecars_of(turn.path)} - {None}
    except UnreadablePhoto as error:
        if not turn.picture.rotation:
            return False
        raise _Held(f"its sidecar cannot be read: {error}") from error
    if (said or {own}) == {turn.orientation}:
        return False
    if said - {own, turn.orientation} and not turn.by_user:
        raise _Held("its sidecar already turns it another way")
    if is_under(turn.path, config.protect):
        raise _Held("its folder is protected")
    return True


def apply_turns(session: Session, turns: Sequence[Turn], progress: Callable[[int, int], None]) -> Reasons:
    """Returns the photos that were left alone."""
    held, rewritten, wrote = [], [], False
    for done, turn in enumerate(turns):
        progress(done, len(turns))
        try:
            for write in _writes(turn):
                rewrite.replace(session, *write)
                wrote = True
                rewritten += [turn.path] if write[0] == turn.path else []
        except OSError as error:
            held.append((turn.path, f"it cannot be rewritten: {error.strerror}"))
        except (_Held, UnreadablePhoto) as reason:
            held.append((turn.path, str(reason)))
    if not wrote:
        session.conclude(None)
    catch_up(session.catalog, session.config, rewritten)
    _pin_upright(session, rewritten)
    return held


def _writes(turn: Turn) -> list[_Write]:
    seen = stat_file(turn.path)
    data = turn.path.read_bytes() if seen else b""
    if hashlib.sha256(data).hexdigest() != turn.picture.sha256:
        raise _Held("it has changed or gone since it was catalogued")
    writes: list[_Write] = []
    if turn.by_tag:
        with suppress(CannotPatch):
            new = with_orientation(data, turn.picture.metadata.format, turn.orientation)
            _prove(turn, new)
            writes.append((turn.path, data, new, seen))
    sidecars = sidecars_of(turn.path)
    if writes:  # only those that would contradict the tag
        sidecars = [path for path in sidecars if read_sidecar(path).orientation]
    elif not sidecars:
        return [
            (new_sidecar_for(turn.path), b"", xmp_writer.oriented_sidecar(xmp_writer.EMPTY, turn.orientation), None)
        ]
    writes += [_sidecar_write(path, turn.orientation) for path in sidecars]
    for path, *_ in writes:
        if path.is_symlink() or not path.stat().st_mode & S_IWUSR:
            raise _Held(f"{path.name} is {'a link' if path.is_symlink() else 'read-only'}")
    return writes


def _sidecar_write(path: Path, orientation: int) -> _Write:
    seen, old = stat_file(path), path.read_bytes()
    try:
        return path, old, xmp_writer.oriented_sidecar(old, orientation), seen
    except CannotPatch as error:
        raise _Held(f"{path.name} is laid out in a way that photod cannot safely add to") from error


def _prove(turn: Turn, new: bytes) -> None:
    """Read the new bytes as a photo: it must be the old one turned, and say of itself all that the old one did."""
    before = read_photo(turn.path)
    with tempfile.NamedTemporaryFile() as trial:
        trial.write(new)
        trial.flush()
        try:
            after = read_photo(Path(trial.name))
        except UnreadablePhoto as error:
            raise CannotPatch from error
    old, now = before.metadata, after.metadata
    size = (old.height, old.width) if turn.picture.rotation % 180 else (old.width, old.height)
    expected = replace(old, width=size[0], height=size[1], orientation=turn.orientation)
    expected = replace(expected, camera_oriented=now.camera_oriented, camera_original=now.camera_original)
    if now != expected or np.abs(_coarse(before, turn.picture.rotation) - _coarse(after, 0)).mean() > 3:
        raise CannotPatch


def _coarse(photo: Photo, degrees: int) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
    return np.asarray(Image.fromarray(turned(photo.pixels, degrees)).resize((16, 16)), float)


def _pin_upright(session: Session, paths: Iterable[Path]) -> None:
    """The detector looks at each rewritten file afresh, and must not have it turned a second time."""
    catalog = session.catalog
    ids = {file.picture_id for path in paths if (file := files.at(catalog, path))}
    if askew := [picture.id for picture in pictures.load(catalog, ids).values() if picture.rotation]:
        with catching_up(catalog, session.config), journal.recording(catalog, session.action_id, "user_rotations"):
            for picture_id in askew:
                verdicts.set_rotation(catalog, picture_id, 0)
