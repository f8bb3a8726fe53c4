"""Making the catalog's rotations visible to other programs, without encoding any picture again."""

import hashlib
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from stat import S_IWUSR

import numpy as np
from PIL import Image

from photod.actions import rewrite, xmp_writer
from photod.actions.heif_turning import turned_heif
from photod.actions.patching import CannotPatch, with_orientation
from photod.actions.session import Session, acting
from photod.catalog import files, journal, pictures, verdicts
from photod.catalog.database import Catalog
from photod.catalog.files import FileStat, stat_file
from photod.config import Config
from photod.errors import UnreadablePhoto
from photod.features.description import Floats, turned
from photod.media.companions import CompanionFinder, new_xmp_sidecar
from photod.media.read import Photo, read_photo
from photod.media.xmp import read_sidecar
from photod.operations.rotating import Rotation, RotationMethod
from photod.pipeline.catch_up import catch_up, catching_up
from photod.progress import Progress, tracked
from photod.text import counted

_PROOF_SIDE = 16  # pixels of the squares in which the old picture, turned, is compared with the new
_PROOF_ERROR = 3  # grey levels; decoding at a reduced size differs by less, a wrong turn by far more


@dataclass(frozen=True)
class Rotated:
    done: list[Rotation]  # each with the method that was used in the end
    held: list[tuple[Path, str]]  # with the reason


@dataclass(frozen=True)
class _Write:
    path: Path
    old: bytes
    new: bytes
    seen: FileStat | None  # None for a new file


class _CannotRotate(Exception):
    pass


def apply_rotations(catalog: Catalog, config: Config, rotations: Sequence[Rotation], progress: Progress) -> Rotated:
    """Write each rotation into its file, or into a sidecar where the file cannot safely take it."""
    result, finder, wrote = Rotated([], []), CompanionFinder(), False
    with acting(catalog, config, "rotate photos (cut short)") as session:
        # All at once, since each write would have the folder listed again.
        sidecars = {rotation.path: finder.xmp_sidecars(rotation.path) for rotation in rotations}
        for rotation in tracked(rotations, progress):
            try:
                writes = _writes(rotation, sidecars[rotation.path])
                for write in writes:
                    rewrite.replace(session, write.path, write.old, write.new, write.seen)
                    wrote = True
            except OSError as error:
                result.held.append((rotation.path, f"it cannot be rewritten: {error.strerror}"))
            except (_CannotRotate, UnreadablePhoto) as reason:
                result.held.append((rotation.path, str(reason)))
            else:
                in_file = writes[0].path == rotation.path
                result.done.append(rotation if in_file else replace(rotation, method=RotationMethod.SIDECAR))
        session.conclude(f"rotate {counted(len(result.done), 'photo')}" if wrote else None)
        if wrote:
            paths = [rotation.path for rotation in rotations if rotation.method != RotationMethod.SIDECAR]
            catch_up(catalog, config, paths)
            _pin_upright(session, [each.path for each in result.done if each.method != RotationMethod.SIDECAR])
    return result


def _writes(rotation: Rotation, sidecars: list[Path]) -> list[_Write]:
    seen = stat_file(rotation.path)
    data = rotation.path.read_bytes() if seen else b""
    if hashlib.sha256(data).hexdigest() != rotation.picture.sha256:
        raise _CannotRotate("it has changed or gone since it was catalogued")
    writes = []
    if rotation.method != RotationMethod.SIDECAR:
        with suppress(CannotPatch):
            writes.append(_Write(rotation.path, data, _turned_file(rotation, data), seen))
    if writes:  # only those that would contradict the file
        sidecars = [path for path in sidecars if read_sidecar(path).orientation]
    elif not sidecars:
        packet = xmp_writer.oriented_sidecar(xmp_writer.EMPTY, rotation.orientation)
        return [_Write(new_xmp_sidecar(rotation.path), b"", packet, None)]
    writes += [write for path in sidecars if (write := _sidecar_write(path, rotation.orientation)).new != write.old]
    if not writes:
        raise _CannotRotate("its sidecar has the turn already, and the file cannot safely take it")
    for write in writes:
        if write.path.is_symlink() or not write.path.stat().st_mode & S_IWUSR:
            raise _CannotRotate(f"{write.path.name} is {'a link' if write.path.is_symlink() else 'read-only'}")
    return writes


def _turned_file(rotation: Rotation, data: bytes) -> bytes:
    if rotation.method == RotationMethod.CONTAINER:
        new = turned_heif(data, rotation.degrees, rotation.orientation)
    else:
        new = with_orientation(data, rotation.picture.metadata.format, rotation.orientation)
    _prove(rotation, new)
    return new


def _sidecar_write(path: Path, orientation: int) -> _Write:
    seen, old = stat_file(path), path.read_bytes()
    try:
        return _Write(path, old, xmp_writer.oriented_sidecar(old, orientation), seen)
    except CannotPatch as error:
        raise _CannotRotate(f"{path.name} is laid out in a way that photod cannot safely add to") from error


def _prove(rotation: Rotation, new: bytes) -> None:
    """Read the new bytes as a photo: it must be the old one turned, and say of itself all that the old one did."""
    before = read_photo(rotation.path)
    with tempfile.NamedTemporaryFile() as trial:
        trial.write(new)
        trial.flush()
        try:
            after = read_photo(Path(trial.name))
        except UnreadablePhoto as error:
            raise CannotPatch from error
    old, now = before.metadata, after.metadata
    size = (old.height, old.width) if rotation.degrees % 180 else (old.width, old.height)
    expected = replace(old, width=size[0], height=size[1], orientation=now.orientation)
    expected = replace(expected, camera_oriented=now.camera_oriented, camera_original=now.camera_original)
    difference = np.abs(_coarse(before, rotation.degrees) - _coarse(after, 0)).mean()
    if now != expected or (now.orientation or 1) != rotation.orientation or difference > _PROOF_ERROR:
        raise CannotPatch


def _coarse(photo: Photo, degrees: int) -> Floats:
    return np.asarray(Image.fromarray(turned(photo.pixels, degrees)).resize((_PROOF_SIDE,) * 2), np.float32)


def _pin_upright(session: Session, paths: Iterable[Path]) -> None:
    """The detector sees each rewritten file afresh, and must not have it turned a second time."""
    catalog = session.catalog
    ids = {file.picture_id for path in paths if (file := files.at(catalog, path))}
    if askew := [picture.id for picture in pictures.load(catalog, ids).values() if picture.rotation]:
        with catching_up(catalog, session.config), journal.recording(catalog, session.action_id, "user_rotations"):
            for picture_id in askew:
                verdicts.set_rotation(catalog, picture_id, 0)
