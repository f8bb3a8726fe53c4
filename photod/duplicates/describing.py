"""A decoded photo to its rotation, signature, tags and fingerprint. A sheet is described by its prints."""

from dataclasses import astuple, dataclass, replace

from photod.catalog.prints import PrintRecord
from photod.classify.analysis import Analysis, analyse
from photod.classify.model import Model
from photod.duplicates.fingerprint import fingerprint
from photod.features.backends import Backend
from photod.features.description import Pixels
from photod.media.read import Photo
from photod.prints.outline import Outline


@dataclass(frozen=True)
class PhotoFeatures:
    analysis: Analysis
    fingerprint: bytes
    prints: tuple[PrintRecord, ...] = ()


def features_of_photo(
    photo: Photo, prints: dict[Outline, Pixels], backend: Backend, model: Model, rotation: int | None = None
) -> PhotoFeatures:
    """`rotation` is the user's. A sheet with several prints has the tags of them all, and is never turned unasked."""
    of_prints, records = [], []
    for outline, pixels in prints.items():
        if len(prints) == 1:  # an orientation tag says that someone has set it upright
            analysis = analyse(
                pixels, photo.metadata, backend, model, rotation, any_way_up=not photo.metadata.camera_oriented
            )
        else:
            analysis = analyse(pixels, None, backend, model, any_way_up=True)
        signature, code = analysis.signature, fingerprint(pixels, analysis.signature)
        of_prints.append(analysis)
        records.append(
            PrintRecord(astuple(outline), analysis.rotation, signature.summary_bytes(), signature.grid_bytes(), code)
        )
    if len(prints) == 1:
        return PhotoFeatures(of_prints[0], records[0].fingerprint, tuple(records))
    analysis = analyse(photo.pixels, photo.metadata, backend, model, (rotation or 0) if prints else rotation)
    if prints:
        weakest_first = sorted((item for each in of_prints for item in each.tags.items()), key=lambda item: item[1])
        analysis = replace(analysis, tags=dict(weakest_first))
    return PhotoFeatures(analysis, fingerprint(photo.pixels, analysis.signature), tuple(records))
