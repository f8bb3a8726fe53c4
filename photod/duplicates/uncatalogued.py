"""Comparing files that need not be in any catalog."""

from pathlib import Path

from photod.classify.analysis import analyse
from photod.classify.model import Model
from photod.duplicates.compared_picture import ComparedPicture
from photod.duplicates.fingerprint import fingerprint
from photod.features.backends import Backend
from photod.media.read import read_photo


def read_for_comparison(path: Path, backend: Backend, model: Model) -> ComparedPicture:
    """What a scan would record of this file, taking its clock at its word."""
    photo = read_photo(path)
    analysis = analyse(photo.pixels, photo.metadata, backend, model)
    code = fingerprint(photo.pixels, analysis.signature)
    trusted = photo.metadata.taken_at is not None
    return ComparedPicture(photo.sha256, path, photo.metadata, analysis.rotation, analysis.signature, code, trusted)
