"""`rotate`: correcting a photo's rotation in the catalog, and listing the rotations that other programs cannot see."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from photod.catalog import journal, pictures, selection, verdicts
from photod.catalog.database import Catalog
from photod.catalog.pictures import Picture
from photod.catalog.selection import Scope
from photod.config import Config
from photod.duplicates.keeper import is_under
from photod.errors import InvalidArgument, PhotodError, UnreadablePhoto
from photod.media.companions import CompanionFinder
from photod.media.pixels import turned_orientation
from photod.media.xmp import read_sidecar
from photod.operations.arguments import Paths, catalogued, real_paths
from photod.pipeline.catch_up import catch_up, catching_up
from photod.text import counted


class RotationMethod(StrEnum):
    TAG = "tag"  # the EXIF orientation
    CONTAINER = "container"  # HEIF's and AVIF's own property
    SIDECAR = "sidecar"


@dataclass(frozen=True)
class Rotation:
    """A turn that a file needs before other programs show it upright."""

    path: Path
    picture: Picture
    by_user: bool
    method: RotationMethod

    @property
    def degrees(self) -> int:
        """Clockwise. With 0, a sidecar says otherwise and is put right."""
        return self.picture.rotation

    @property
    def orientation(self) -> int:
        """As an EXIF value, which counts from the pixels as they are stored."""
        return turned_orientation(self.picture.metadata.orientation, self.degrees)

    @property
    def seen_by(self) -> str | None:
        """Which programs will show a turn that is only in a sidecar. None for one in the file."""
        if self.method != RotationMethod.SIDECAR:
            return None
        if self.picture.metadata.format == "RAW":
            return "darktable reads it on import, digiKam if set to read sidecars; plain viewers do not"
        return "digiKam reads it if set to read sidecars; Immich and plain viewers need a `photod export`"


@dataclass(frozen=True)
class ProposedRotations:
    rotations: list[Rotation]
    held: list[tuple[Path, str]]  # with the reason


def set_rotation(catalog: Catalog, config: Config, photos: Paths, degrees: int) -> int:
    if degrees % 90:
        raise InvalidArgument(f"a turn must be a multiple of 90 degrees, not {degrees}")
    paths = list(dict.fromkeys(real_paths(photos)))
    for path in paths:
        picture_id = catalogued(catalog, path).picture_id
        if pictures.load(catalog, [picture_id])[picture_id].metadata.duration is not None:
            raise PhotodError(f"{path} is a video, and only photos can be rotated")
    description = f"set the rotation of {counted(len(paths), 'photo')} to {degrees % 360}°"
    catch_up(catalog, config, paths)  # the user is looking at the file as it is now
    with catching_up(catalog, config), journal.undoable(catalog, description, "user_rotations"):
        for path in paths:
            verdicts.set_rotation(catalog, catalogued(catalog, path).picture_id, degrees % 360)
    return len(paths)


def proposed_rotations(catalog: Catalog, config: Config, places: Paths) -> ProposedRotations:
    paths = real_paths(places)
    for path in paths:
        if not path.is_dir():
            catalogued(catalog, path)
    scopes = [Scope(under=path) for path in paths] or [Scope()]
    found = dict(photo for scope in scopes for photo in selection.turned_photos(catalog, scope))
    known, finder = pictures.load(catalog, set(found.values())), CompanionFinder()
    proposed = ProposedRotations([], [])
    for path, picture_id in found.items():
        picture = known[picture_id]
        rotation = Rotation(path, picture, verdicts.has_user_rotation(catalog, picture_id), _method(picture))
        try:
            said = {read_sidecar(sidecar).orientation for sidecar in finder.xmp_sidecars(path)} - {None}
        except UnreadablePhoto as error:
            if rotation.degrees:
                proposed.held.append((path, f"its sidecar cannot be read: {error}"))
            continue
        own = picture.metadata.orientation or 1
        # A sidecar leaves the catalog's rotation as it was, so it is its own record. Few programs read a HEIF's.
        is_applied = (said or {own}) == {rotation.orientation} and rotation.method != RotationMethod.CONTAINER
        if is_applied or picture.metadata.duration is not None:
            continue
        if said - {own, rotation.orientation} and not rotation.by_user:
            proposed.held.append((path, "its sidecar already turns it another way"))
        elif is_under(path, config.protect):
            proposed.held.append((path, "its folder is protected"))
        else:
            proposed.rotations.append(rotation)
    return proposed


def _method(picture: Picture) -> RotationMethod:
    metadata = picture.metadata
    if picture.rotation and metadata.format in ("JPEG", "PNG", "TIFF") and metadata.pages == 1:
        return RotationMethod.TAG
    # An AVIF of several frames is an animation, whose track has a turn of its own.
    if picture.rotation and (metadata.format == "HEIF" or (metadata.format == "AVIF" and metadata.pages == 1)):
        return RotationMethod.CONTAINER
    return RotationMethod.SIDECAR
