"""A daemon that files, orients, tags and de-duplicates a household's photos. `Library` is the way in."""

from photod.config import Config
from photod.errors import PhotodError
from photod.library import Library

__all__ = ["Config", "Library", "PhotodError"]
