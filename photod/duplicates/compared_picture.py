"""What the catalog knows of a picture, which is all that the detector starts from."""

from dataclasses import dataclass, field
from pathlib import Path

from photod.features.signature import Signature
from photod.media.metadata import Metadata
from photod.prints.outline import Outline


@dataclass(frozen=True)
class ComparedPicture:
    """Equal where the same bytes were described the same way, so that work on a picture can be cached."""

    sha256: str
    path: Path = field(compare=False)
    metadata: Metadata = field(compare=False)
    rotation: int  # the clockwise turn at which the signature was computed; two copies may differ in it
    signature: Signature = field(compare=False)
    fingerprint: bytes
    clock_trusted: bool = field(compare=False)  # False without a time, or where very many photos share it
    prints: tuple[ComparedPicture, ...] = field(default=(), compare=False)  # those on it, where it is a sheet
    on_sheet: tuple[str, Outline] | None = field(default=None, compare=False)  # a print's sheet, by its hash
