"""How large a photo may be, and the causes given for refusing one."""

from photod.errors import UnreadablePhoto

MAX_BYTES = 2 * 2**30
PREVIEW_SIDE = 640  # up to this an embedded preview will do; a larger read must see the picture, and any damage
MAX_PIXELS = 300_000_000
MAX_PAGES = 10_000  # counting stops here
MAX_XMP_BYTES = 8 * 2**20

CUT_SHORT = "the file is cut short"
NOT_AN_IMAGE = "not an image, or of a kind that photod does not read"
TOO_MANY_PIXELS = f"too large: more than {MAX_PIXELS // 10**6} megapixels"


def check_bytes(size: int) -> None:
    if size == 0:
        raise UnreadablePhoto("the file is empty")
    if size > MAX_BYTES:
        raise UnreadablePhoto(f"too large: more than {MAX_BYTES // 2**30} GiB")


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadablePhoto(TOO_MANY_PIXELS)
