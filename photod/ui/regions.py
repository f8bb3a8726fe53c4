"""A catalogued photo with its regions drawn on it."""

from pathlib import Path

from PIL import Image

from photod.catalog import pictures
from photod.catalog.database import Catalog
from photod.catalog.files import File
from photod.classify.model import Model
from photod.classify.picture import draw_regions
from photod.config import Config
from photod.features.description import turned
from photod.features.signature import Signature
from photod.media.previews import Previews
from photod.pipeline.models import current_setup


def regions_picture(catalog: Catalog, config: Config, file: File) -> Image.Image:
    picture = pictures.load(catalog, [file.picture_id])[file.picture_id]
    pixels = Previews(config.preview_cache_mb).pixels(picture.sha256, Path(file.path))
    signature = Signature.from_bytes(*pictures.stored_features(catalog, picture.id))
    regions = Model.from_bytes(current_setup(catalog, config).heads).regions(signature)
    return draw_regions(turned(pixels, picture.described_rotation), regions)
