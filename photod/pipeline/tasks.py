"""What passes between the pipeline and its workers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from photod.catalog.files import FileStat
from photod.catalog.pictures import Picture
from photod.catalog.prints import PrintRecord
from photod.duplicates.compared_picture import ComparedPicture


@dataclass(frozen=True)
class Setup:
    features: str
    model_folder: Path | None
    heads: bytes
    retake_classifier: bytes
    preview_cache_mb: float


@dataclass(frozen=True)
class Read:
    """Answered with a `Described`, or with the picture's id where the file's hash is one of `known`."""

    path: str
    file_stat: FileStat  # from before the read, so that a change during it shows at the next look
    known: dict[str, int] = field(default_factory=dict)
    rotation: int | None = None  # the user's
    again: int | None = None  # the id of a known picture, where its features are to be taken anew


@dataclass(frozen=True)
class Compare:
    """Answered with a `Pair`."""

    picture_ids: tuple[int, int]
    pictures: tuple[ComparedPicture, ComparedPicture]
    owner: int | None = None  # the picture whose search this is part of


@dataclass(frozen=True)
class Analyse:
    """Answered with whatever the analyser's job gives."""

    analyser: str
    picture: Picture
    path: Path  # of one of its files
    prints: Sequence[PrintRecord] = ()  # where it is a sheet


@dataclass(frozen=True)
class Failure:
    reason: str
    lasting: bool = True  # the same bytes would fail again


Task = Read | Compare | Analyse
