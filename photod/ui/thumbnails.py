"""A group's photos, small and upright."""

from PIL import Image

from photod.catalog.groups import Member
from photod.config import Config
from photod.errors import UnreadablePhoto
from photod.features.description import turned
from photod.media.previews import Previews


def thumbnail(config: Config, member: Member) -> Image.Image | None:
    """None where neither the cache nor the file has the picture."""
    try:
        pixels = Previews(config.preview_cache_mb).pixels(member.picture.sha256, member.path)
    except UnreadablePhoto:
        return None
    return Image.fromarray(turned(pixels, member.picture.rotation))
