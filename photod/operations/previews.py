"""Small upright pictures of catalogued photos."""

from pathlib import Path

from PIL import Image

from photod.catalog import pictures
from photod.catalog.database import Catalog
from photod.catalog.pictures import Picture
from photod.config import Config
from photod.features.description import Pixels, turned
from photod.media.previews import Previews
from photod.operations.arguments import AnyPath, catalogued


def preview(catalog: Catalog, config: Config, photo: AnyPath, regions: bool) -> Image.Image:
    file = catalogued(catalog, photo)
    picture = pictures.load(catalog, [file.picture_id])[file.picture_id]
    if not regions:
        return upright_preview(config, picture, Path(file.path))
    from photod.classify.model import Model
    from photod.classify.picture import draw_regions
    from photod.features.signature import Signature
    from photod.pipeline.models import current_setup

    signature = Signature.from_bytes(*pictures.stored_features(catalog, picture.id))
    found = Model.from_bytes(current_setup(catalog, config).heads).regions(signature)
    return draw_regions(turned(_pixels(config, picture, Path(file.path)), picture.described_rotation), found)


def upright_preview(config: Config, picture: Picture, path: Path) -> Image.Image:
    """The same without the catalog, and so on any thread."""
    return Image.fromarray(turned(_pixels(config, picture, path), picture.rotation))


def _pixels(config: Config, picture: Picture, path: Path) -> Pixels:
    return Previews(config.preview_cache_mb).pixels(picture.sha256, path)
