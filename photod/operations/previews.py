"""Small upright pictures of catalogued photos."""

from pathlib import Path

from PIL import Image

from photod.catalog import pictures
from photod.catalog.database import Catalog
from photod.config import Config
from photod.features.description import turned
from photod.media.previews import Previews
from photod.operations.arguments import AnyPath, catalogued


def preview(catalog: Catalog, config: Config, photo: AnyPath, regions: bool) -> Image.Image:
    file = catalogued(catalog, photo)
    picture = pictures.load(catalog, [file.picture_id])[file.picture_id]
    pixels = Previews(config.preview_cache_mb).pixels(picture.sha256, Path(file.path))
    if not regions:
        return Image.fromarray(turned(pixels, picture.rotation))
    from photod.classify.model import Model
    from photod.classify.picture import draw_regions
    from photod.features.signature import Signature
    from photod.pipeline.models import current_setup

    signature = Signature.from_bytes(*pictures.stored_features(catalog, picture.id))
    found = Model.from_bytes(current_setup(catalog, config).heads).regions(signature)
    return draw_regions(turned(pixels, picture.described_rotation), found)
