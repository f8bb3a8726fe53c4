"""What the catalog knows of a picture, which is all that the detector starts from."""

from dataclasses import dataclass
from pathlib import Path

from photod.features.signature import Signature
from photod.media.metadata import Metadata


@dataclass(frozen=True, eq=False)
class Shot:
    sha256: str
    path: Path
    metadata: Metadata
    rotation: int  # the clockwise turn at which the signature was computed; two copies may differ in it
    signature: Signature
    fingerprint: bytes
    clock_trusted: bool  # False without a time, or where very many photos share it
