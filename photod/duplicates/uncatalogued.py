"""Comparing files that need not be in any catalog."""

from pathlib import Path

from photod.classify.model import Model
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.describing import features_of_photo
from photod.duplicates.sheets import with_prints
from photod.features.backends import Backend
from photod.media.read import read_photo
from photod.prints.read import read_prints


def read_for_comparison(path: Path, backend: Backend, model: Model) -> ComparedPicture:
    """What a scan would record of this file, taking its clock at its word."""
    photo = read_photo(path)
    features = features_of_photo(photo, read_prints(path, photo), backend, model)
    analysis, trusted = features.analysis, photo.metadata.taken_at is not None
    picture = ComparedPicture(
        photo.sha256, path, photo.metadata, analysis.rotation, analysis.signature, features.fingerprint, trusted
    )
    return with_prints(picture, features.prints)
