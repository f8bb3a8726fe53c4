"""Pairs whose verdict is known by construction: copies, edits, tripod frames, scans and look-alikes.

Each recipe takes a photo and a random generator, and returns the second file of the pair, or both files.
"""

import io
from collections.abc import Callable
from random import Random

import numpy as np
import pillow_heif
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps

pillow_heif.register_heif_opener()

Picture = Image.Image
Recipe = Callable[[Picture, Random], bytes | tuple[bytes, bytes]]
FILTERS = [Image.Resampling.LANCZOS, Image.Resampling.BICUBIC, Image.Resampling.BILINEAR]
QUARTER_TURNS = [Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270]
VOCABULARY = ["summer", "with", "Anna", "at", "home", "balance", "carried", "forward", "policy", "page", "reference"]


def encoded(image: Picture, kind: str = "JPEG", quality: int = 90, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, quality=quality, **options)
    return file.getvalue()


def jpeg(image: Picture, rng: Random) -> bytes:
    return encoded(image, quality=rng.randint(75, 95))


def shrunk(image: Picture, rng: Random, least: float = 0.4, filters: list[Image.Resampling] = FILTERS) -> Picture:
    factor = rng.uniform(least, 0.95)
    return image.resize((int(image.width * factor), int(image.height * factor)), rng.choice(filters))


def noisy(image: Picture, rng: Random, deviation: float) -> Picture:
    pixels = np.asarray(image, np.float32)
    noise = np.random.default_rng(rng.getrandbits(32)).standard_normal(pixels.shape, np.float32)
    return Image.fromarray((pixels + deviation * noise).round().clip(0, 255).astype(np.uint8))


def cropped(image: Picture, rng: Random, least: float, most: float) -> Picture:
    width, height = (min(int(side * rng.uniform(least, most)), side - 2) for side in image.size)
    left, top = rng.randint(0, image.width - width), rng.randint(0, image.height - height)
    return image.crop((left, top, left + width, top + height))


def written_on(image: Picture, rng: Random, text: str, size: int) -> Picture:
    image = image.copy()
    place = rng.uniform(0.05, 0.6) * image.width, rng.choice([0.04, 0.5, 0.86]) * image.height
    ink = "white" if np.mean(image.getpixel(place)) < 128 else "black"
    ImageDraw.Draw(image).text(place, text, ink, ImageFont.load_default(max(size, 11)))
    return image


def retouched(image: Picture, rng: Random) -> Picture:
    """A speck a fortieth of the picture wide, painted over in a shade close to its own."""
    side = max(image.size) // 40
    left, top = rng.randint(0, image.width - side), rng.randint(0, image.height - side)
    box, image = (left, top, left + side, top + side), image.copy()
    shade = np.asarray(image.crop(box)).mean(axis=(0, 1))
    ImageDraw.Draw(image).ellipse(box, tuple(int(level) for level in shade + (25 if shade.mean() < 128 else -25)))
    return image


def framed(image: Picture, rng: Random) -> Picture:
    side = int(image.width * rng.uniform(0.02, 0.15))
    border = rng.choice([(side,) * 4, (side, side, side, 3 * side), (0, side, 0, side), (side, 0, side, 0)])
    return ImageOps.expand(image, border, rng.choice(["white", "black", "#e8dcc0", "#305080"]))


def straightened(image: Picture, rng: Random) -> Picture:
    turned = image.rotate(rng.choice([-1, 1]) * rng.uniform(1, 4), Image.Resampling.BICUBIC)
    return ImageOps.crop(turned, (image.width // 16, image.height // 16) * 2)


def tinted(image: Picture, rng: Random) -> Picture:
    warmth = rng.choice([-1, 1]) * rng.randint(5, 14)
    return image.point([min(max(level + shift, 0), 255) for shift in (warmth, 0, -warmth) for level in range(256)])


def tripod(image: Picture, rng: Random) -> tuple[bytes, bytes]:
    deviation, quality = rng.uniform(1, 4), rng.randint(75, 96)
    return encoded(noisy(image, rng, deviation), quality=quality), encoded(
        noisy(image, rng, deviation), quality=quality
    )


def saved_twice(image: Picture, rng: Random) -> tuple[bytes, bytes]:
    quality = rng.randint(70, 97)
    first = encoded(noisy(shrunk(image, rng, 0.8), rng, 2), quality=quality)
    return first, encoded(
        Image.open(io.BytesIO(first)), quality=quality, comment=b"again", subsampling=rng.choice([0, 2])
    )


def scanned(image: Picture, rng: Random, ground: str = "white") -> bytes:
    shift = [rng.uniform(-0.015, 0.015) * side for side in image.size]
    laid = image.rotate(rng.uniform(-1.5, 1.5), Image.Resampling.BICUBIC, translate=shift, fillcolor=ground)
    return jpeg(noisy(ImageEnhance.Brightness(laid).enhance(rng.uniform(0.93, 1.03)), rng, 3), rng)


def forms(rng: Random, photo: Picture | None = None) -> tuple[Picture, Picture]:
    """Two pages or screens, the same but for one digit."""
    size = rng.choice([(1240, 1754), (1700, 2200), (1170, 2532), (1920, 1080)])
    paper, ink = rng.choice([("white", "black"), ("#f4efe2", "#202840"), ("#15181c", "#d8d8d8")])
    height = rng.randint(20, 36)
    page, font = Image.new("RGB", size, paper), ImageFont.load_default(height)
    for top in range(200, int(size[1] * rng.uniform(0.35, 0.9)), 2 * height):
        ImageDraw.Draw(page).text((90, top), " ".join(rng.choices(VOCABULARY, k=rng.randint(2, 7))), ink, font)
    if photo:
        page.paste(ImageOps.fit(photo, (size[0], size[1] // 2)), (0, size[1] // 2))
    pages = page.copy(), page.copy()
    for each, digit in zip(pages, rng.sample("035689", 2), strict=True):
        ImageDraw.Draw(each).text((90, 120), f"No. 41{digit}7", ink, font)
    return pages


def print_back(rng: Random) -> bytes:
    """The maker's faint mark, and sometimes a note."""
    back = Image.new("RGB", (900, 600), "#f0eadb")
    draw = ImageDraw.Draw(back)
    for row in range(4):
        draw.text((60 + 90 * row, 40 + 150 * row), "photo paper", "#dcd6c8", ImageFont.load_default(44))
    if rng.random() < 0.6:
        draw.text((rng.randint(80, 400), 280), f"May {rng.randint(1950, 1999)}", "#303070", ImageFont.load_default(36))
    return scanned(back, rng, "#f0eadb")


def dark_frame(rng: Random) -> bytes:
    glow = Image.radial_gradient("L").resize((800, 600)).point(lambda level: 4 + (255 - level) // 30)
    return jpeg(noisy(ImageChops.offset(glow, rng.randint(-9, 9)).convert("RGB"), rng, 2.5), rng)


def logos(rng: Random) -> tuple[bytes, bytes]:
    def logo(corners: int) -> bytes:
        image = Image.new("RGBA", (400, 400), (*colour, 0))
        ImageDraw.Draw(image).regular_polygon((200, 200, 170), corners, fill=(*colour, 255))
        return encoded(image, "PNG")

    colour = rng.choice([(0, 0, 0), (255, 255, 255), (200, 30, 30)])
    first, second = rng.sample(range(5, 10), 2)
    return logo(first), logo(second)


def either_way(rng: Random, least: float, most: float) -> float:
    return rng.uniform(least, most) ** rng.choice([-1, 1])


def _edit(change: Callable[[Picture, Random], Picture]) -> Recipe:
    return lambda image, rng: jpeg(change(image, rng), rng)


def _form_and(change: Callable[[Picture, Random], bytes]) -> Recipe:
    return lambda image, rng: (encoded(page := forms(rng)[0], "PNG"), change(page, rng))


COPIES: dict[str, Recipe] = {
    "recompressed": lambda image, rng: encoded(image, quality=rng.randint(30, 96), subsampling=rng.choice([0, 1, 2])),
    "saved again, same quality": saved_twice,
    "resized": lambda image, rng: encoded(shrunk(image, rng), quality=rng.randint(55, 95)),
    "resized with a box filter": lambda image, rng: jpeg(shrunk(image, rng, filters=[Image.Resampling.BOX]), rng),
    "forwarded twice": lambda image, rng: jpeg(
        shrunk(Image.open(io.BytesIO(jpeg(shrunk(image, rng, 0.7), rng))), rng, 0.7), rng
    ),
    "turned": lambda image, rng: jpeg(image.transpose(rng.choice(QUARTER_TURNS)), rng),
    "turned and resized": lambda image, rng: jpeg(shrunk(image.transpose(rng.choice(QUARTER_TURNS)), rng), rng),
    "converted": lambda image, rng: encoded(
        image, rng.choice(["WEBP", "WEBP", "AVIF", "HEIF", "TIFF", "PNG"]), rng.randint(65, 90)
    ),
    "page as JPEG": _form_and(lambda page, rng: jpeg(rng.choice([page, shrunk(page, rng, 0.6)]), rng)),
}
EDITS: dict[str, Recipe] = {
    "cropped": _edit(lambda image, rng: cropped(image, rng, 0.65, 0.95)),
    "cropped to half": _edit(lambda image, rng: cropped(image, rng, 0.5, 0.6)),
    "cropped and resized": _edit(lambda image, rng: shrunk(cropped(image, rng, 0.7, 0.95), rng, 0.6)),
    "trimmed by 1%": _edit(lambda image, rng: cropped(image, rng, 0.985, 0.995)),
    "straightened": _edit(straightened),
    "mirrored": _edit(lambda image, rng: rng.choice([ImageOps.mirror, ImageOps.flip])(image)),
    "framed": _edit(framed),
    "grey or sepia": _edit(
        lambda image, rng: rng.choice([image.convert("L"), ImageOps.colorize(image.convert("L"), "#201000", "#fff0d0")])
    ),
    "brightness": _edit(lambda image, rng: ImageEnhance.Brightness(image).enhance(either_way(rng, 1.06, 1.7))),
    "contrast": _edit(lambda image, rng: ImageEnhance.Contrast(image).enhance(either_way(rng, 1.1, 1.5))),
    "tinted": _edit(tinted),
    "sharpened or softened": _edit(
        lambda image, rng: image.filter(rng.choice([ImageFilter.UnsharpMask(2, 80, 0), ImageFilter.GaussianBlur(1.2)]))
    ),
    "captioned": _edit(
        lambda image, rng: written_on(
            image, rng, " ".join(rng.sample(VOCABULARY, 3)), image.height // rng.randint(9, 25)
        )
    ),
    "dated and resized": _edit(
        lambda image, rng: shrunk(written_on(image, rng, "'98 7 14", image.height // 30), rng, 0.6)
    ),
    "retouched": _edit(retouched),
}
RETAKES: dict[str, Recipe] = {
    "tripod, noise only": tripod,
    "print scanned twice": lambda image, rng: (scanned(image, rng), scanned(image, rng)),
    "page scanned twice": lambda image, rng: (
        scanned(page := forms(rng)[0], rng, page.getpixel((0, 0))),
        scanned(page, rng, page.getpixel((0, 0))),
    ),
}
LOOK_ALIKES: dict[str, Recipe] = {
    "forms, one digit": lambda image, rng: tuple(encoded(page, "PNG") for page in forms(rng)),
    "forms, one resized": lambda image, rng: (
        jpeg((pages := forms(rng))[0], rng),
        jpeg(shrunk(pages[1], rng, 0.6), rng),
    ),
    "forms, scanned": lambda image, rng: tuple(scanned(page, rng, page.getpixel((0, 0))) for page in forms(rng)),
    "screens with a photo": lambda image, rng: tuple(encoded(page, "PNG") for page in forms(rng, image)),
    "backs of prints": lambda image, rng: (print_back(rng), print_back(rng)),
    "dark frames": lambda image, rng: (dark_frame(rng), dark_frame(rng)),
    "logos": lambda image, rng: logos(rng),
}
FAMILIES = {"copy": COPIES, "edit": EDITS, "retake": RETAKES, None: LOOK_ALIKES}
