"""Pictures and videos, served only for catalogued files and by their ids."""

import io
from typing import TYPE_CHECKING, Protocol

from flask import Blueprint, Response, jsonify, send_file, url_for

from photod.web.session import library

if TYPE_CHECKING:
    from PIL.Image import Image

pages = Blueprint("media", __name__)

# What a browser may be able to show as it is. Any other picture is converted.
_TYPES = {"JPEG": "image/jpeg", "PNG": "image/png", "WEBP": "image/webp", "MP4": "video/mp4", "MKV": "video/webm"}


class _Shown(Protocol):
    id: int
    sha256: str
    rotation: int


def preview_url(photo: _Shown, endpoint: str = "preview") -> str:
    """The address changes with the picture and its rotation, so the browser may keep what it gets."""
    return url_for(f"media.{endpoint}", file_id=photo.id, v=f"{photo.sha256[:8]}-{photo.rotation}")


@pages.get("/preview/<int:file_id>")
def preview(file_id: int) -> Response:
    return _jpeg(library().preview(library().file(file_id).path), quality=85)


@pages.get("/full/<int:file_id>")
def full(file_id: int) -> Response:
    file = library().file(file_id, unchanged=True)
    if file.duration is not None or (file.format in _TYPES and not file.rotation):
        kind = _TYPES.get(file.format, "application/octet-stream")
        name = f"{file_id}{file.path.suffix if file.path.suffix[1:].isalnum() and file.path.suffix.isascii() else ''}"
        return send_file(file.path, kind, download_name=name, etag=file.sha256)
    return _jpeg(library().full_size(file.path), quality=97, subsampling=0)


@pages.get("/alignment/<int:file_id>/<int:onto_id>")
def alignment(file_id: int, onto_id: int) -> Response:
    return jsonify(library().alignment(library().file(file_id).path, library().file(onto_id).path))


def _jpeg(image: Image, **options: int) -> Response:
    image.save(data := io.BytesIO(), "JPEG", **options)
    return Response(data.getvalue(), mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=3600"})
