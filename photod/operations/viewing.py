"""What a page needs in order to show photos: the timeline, files by their ids, whole pictures and alignments."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from photod.catalog import events, files, pictures
from photod.catalog.database import Catalog
from photod.catalog.events import Event
from photod.catalog.files import stat_file
from photod.catalog.selection import Scope
from photod.config import Config
from photod.errors import PhotodError
from photod.operations.arguments import AnyPath, catalogued, real_path

if TYPE_CHECKING:
    from PIL.Image import Image

_LARGEST_ID = 2**63 - 1
_LONGEST_SIDE = 16_384  # more than this, and browsers refuse to draw it


@dataclass(frozen=True)
class Timeline:
    events: list[Event]  # the newest first, and undated ones last
    more: bool
    years: list[str]  # all that have an event, the newest first


@dataclass(frozen=True)
class CataloguedFile:
    id: int
    path: Path
    sha256: str
    format: str
    width: int  # when upright
    height: int
    rotation: int
    duration: float | None


def timeline(catalog: Catalog, scope: Scope, offset: int, limit: int) -> Timeline:
    ids = events.newest_first(catalog, scope.before, offset, limit + 1)
    found = [event for event_id in ids[:limit] for event in events.listing(catalog, event_id)]
    return Timeline(found, len(ids) > limit, events.years(catalog))


def find_file(catalog: Catalog, file: int | AnyPath, unchanged: bool) -> CataloguedFile | None:
    row = (
        files.with_id(catalog, min(file, _LARGEST_ID)) if isinstance(file, int) else files.at(catalog, real_path(file))
    )
    if row is None:
        return None
    if unchanged and not ((now := stat_file(row.path)) and now[:2] == row.file_stat[:2]):
        raise PhotodError(f"{row.path} has changed or gone since it was catalogued")
    picture = pictures.load(catalog, [row.picture_id])[row.picture_id]
    metadata, rotation = picture.metadata, picture.rotation
    size = (metadata.height, metadata.width) if rotation % 180 else (metadata.width, metadata.height)
    return CataloguedFile(row.id, Path(row.path), picture.sha256, metadata.format, *size, rotation, metadata.duration)


def full_size(catalog: Catalog, photo: AnyPath) -> Image:
    from PIL import Image

    from photod.features.description import turned
    from photod.media.read import read_photo

    file = catalogued(catalog, photo)
    picture = pictures.load(catalog, [file.picture_id])[file.picture_id]
    side = min(max(picture.metadata.width, picture.metadata.height), _LONGEST_SIDE)
    return Image.fromarray(turned(read_photo(Path(file.path), side).pixels, picture.rotation))


def alignment(catalog: Catalog, config: Config, photo: AnyPath, onto: AnyPath) -> list[list[float]] | None:
    import numpy as np

    from photod.operations.comparing import compare

    if (matrix := compare(catalog, config, photo, onto).matrix) is None:
        return None
    ids = [catalogued(catalog, path).picture_id for path in (photo, onto)]
    quarter_turn = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]])  # clockwise, of the unit square
    own, theirs = (pictures.load(catalog, ids)[id_].rotation // 90 for id_ in ids)
    upright = np.linalg.matrix_power(quarter_turn, theirs) @ matrix @ np.linalg.matrix_power(quarter_turn, -own % 4)
    return (upright / upright[2, 2]).tolist()
