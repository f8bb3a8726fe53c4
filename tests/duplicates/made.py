"""Pictures for the detector's tests."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

LINES = [
    "Northern Water Company",
    "Statement for the second quarter",
    "Meter read on 14 June by appointment",
    "Standing charge and drainage included",
    "Please quote your reference when paying",
    "Payment is due within thirty days",
]


def grainy(image, seed, deviation):
    pixels = np.asarray(image) + np.random.default_rng(seed).normal(0, deviation, (image.height, image.width, 3))
    return Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8))


def scanned(image, seed, lid="white"):
    angle, across, down = np.random.default_rng(seed).uniform(-1, 1, 3)
    laid = image.rotate(angle, Image.Resampling.BICUBIC, translate=(6 * across, 6 * down), fillcolor=lid)
    return grainy(laid, seed, 3)


def written_on(image, text):
    ImageDraw.Draw(image).text((20, image.height - 50), text, "white", ImageFont.load_default(28))
    return image


def form(amount):
    page = Image.new("RGB", (850, 1100), "white")
    for number, line in enumerate([f"Total {amount}", *LINES, *reversed(LINES[1:])]):
        ImageDraw.Draw(page).text((70, 90 + 56 * number), line, "black", ImageFont.load_default(24))
    return page


def before(backdrop, subject, left):
    """The backdrop with an oval cut from another photo standing in it."""
    size = backdrop.width * 2 // 5, backdrop.height * 4 // 5
    oval = Image.new("L", size)
    ImageDraw.Draw(oval).ellipse((0, 0, *size), 255)
    scene = backdrop.copy()
    scene.paste(subject.resize(size), (left, backdrop.height // 5), oval)
    return scene
