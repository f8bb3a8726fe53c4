"""Pictures that no photo collection holds, drawn at training time: pages, screens, blank frames and lettering."""

import string
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from photod.features.description import Pixels

Colour = tuple[int, ...]
PAGE_SHAPES = [(620, 877), (620, 877), (877, 620), (400, 860), (960, 540), (800, 600), (300, 900), (800, 300)]
LETTERS = list("eeeeettttaaaooiinnsshhrrddlcumwfgypbvk")


def page(photo: Pixels, rng: Generator) -> Pixels:
    """A document or a screen: lines of text, perhaps with rules, panels, a chart or a photo; perhaps photographed."""
    width, height = PAGE_SHAPES[rng.integers(len(PAGE_SHAPES))]
    dark, screen = rng.random() < 0.2, rng.random() < 0.5
    paper = _grey(rng, 5, 50) if dark else _grey(rng, 215, 255) if rng.random() < 0.5 else (255, 255, 255)
    ink = _grey(rng, 190, 255) if dark else _grey(rng, 0, 70)
    image = Image.new("RGB", (width, height), paper)
    draw, size = ImageDraw.Draw(image), int(rng.integers(10, 30))
    left, y, ruled = int(rng.uniform(0.02, 0.15) * width), int(rng.uniform(0.02, 0.12) * height), rng.random() < 0.25
    if screen:
        draw.rectangle((0, 0, width, y), _colour(rng))
        draw.rectangle((0, y, left * 0.8 * (width > height), height), _colour(rng))
    bottom, words, spacing = height * rng.uniform(0.4, 1), int(rng.integers(3, 14)), rng.uniform(1.2, 2.2)
    lines = 0
    while y < bottom or lines < 3:
        choice, tall = rng.random(), int(rng.uniform(0.12, 0.3) * height)
        if choice < 0.05 and screen:
            image.paste(Image.fromarray(photo).resize((int(rng.uniform(0.3, 0.8) * width), tall)), (left, y))
        elif choice < 0.07:
            for x in range(left, width - left, width // 10):
                draw.rectangle((x, y + rng.random() * tall, x + width // 14, y + tall), _colour(rng))
        else:
            text, font = _words(rng, int(rng.integers(words // 2, words + 1))), _font(size * (1 + (choice > 0.95)))
            x = left + int(screen and rng.random() < 0.3) * width // 4
            if screen and rng.random() < 0.4:
                box = np.add(draw.textbbox((x, y), text, font), (-8, -6, 8, 6)).tolist()
                draw.rounded_rectangle(box, 8, _colour(rng))
            draw.text((x, y), text, _colour(rng) if screen and choice > 0.8 else ink, font)
            if ruled:
                draw.rectangle((left, y - 2, width - left, y + size * spacing - 2), outline=ink)
            tall, lines = int(font.size * spacing), lines + 1
        y += tall
    return _photographed(np.asarray(image), rng) if not screen and rng.random() < 0.5 else np.asarray(image)


def blank(rng: Generator) -> Pixels:
    """A frame with no scene: a lens cap, the back of a print, a wall of noise, a few flat shapes."""
    kind = rng.random()
    base = _grey(rng, 0, 14) if kind < 0.3 else _grey(rng, 220, 255) if kind < 0.55 else _colour(rng)
    values = np.full((240, 320, 3), base, np.float32)
    if rng.random() < 0.4:
        glow = rng.normal(0, 3 if kind < 0.3 else 8, (2, 2, 1)).repeat(3, axis=2).astype(np.float32)
        values += cv2.resize(glow, (320, 240), interpolation=cv2.INTER_CUBIC)
    if rng.random() < 0.45:
        for _ in range(rng.integers(1, 8)):
            x, y, across, down = map(int, rng.integers((0, 0, 8, 8), (300, 220, 110, 110)))
            colour = np.add(base, rng.integers(0, 25, 3)).tolist() if kind < 0.3 else _colour(rng)
            if rng.random() < 0.6:
                cv2.rectangle(values, (x, y), (x + across, y + down), colour, -1)
            else:
                cv2.ellipse(values, (x, y), (across, down), 0, 0, 360, colour, -1)
    values += rng.normal(0, rng.choice([0, 0, 0.5, 1, 2, 4 if kind < 0.55 else 70]), values.shape)
    return values.clip(0, 255).astype(np.uint8)


def lettered(photo: Pixels, rng: Generator) -> tuple[Pixels, Pixels]:
    """The photo with a sign or caption on it, and a (height, width) mask that is 1 on the lettering."""
    image, mask = Image.fromarray(photo), np.zeros(photo.shape[:2], np.uint8)
    draw, font = ImageDraw.Draw(image), _font(max(8, int(rng.uniform(0.05, 0.16) * image.height)))
    text = "\n".join(_words(rng, int(rng.integers(1, 3))) for _ in range(rng.integers(1, 3)))
    text = text.upper() if rng.random() < 0.5 else text
    corner = rng.uniform(0.02, 0.5) * image.width, rng.uniform(0.02, 0.8) * image.height
    left, top, right, bottom = map(int, draw.textbbox(corner, text, font))
    if rng.random() < 0.4:
        draw.rectangle((left - 6, top - 6, right + 6, bottom + 6), _colour(rng))
    light = np.asarray(image)[top : bottom + 1, left : right + 1].mean() > 128
    ink = _grey(rng, 0, 60) if light else _grey(rng, 200, 255)
    draw.text(corner, text, ink, font, stroke_width=font.size / 40 * rng.integers(2))
    mask[top:bottom, left:right] = 1
    return np.asarray(image), mask


def _photographed(sheet: Pixels, rng: Generator) -> Pixels:
    height, width = sheet.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    moved = (corners - corners.mean(axis=0)) * rng.uniform(0.85, 1.4) + corners.mean(axis=0)
    perspective = cv2.getPerspectiveTransform(corners, (moved + rng.normal(0, 18, (4, 2))).astype(np.float32))
    seen = cv2.warpPerspective(sheet, perspective, (width, height), borderValue=_grey(rng, 30, 160))
    light = cv2.resize(rng.uniform(0.55, 1, (2, 2)).astype(np.float32), (width, height))
    return (seen * light[..., None]).astype(np.uint8)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.load_default(size)  # type: ignore[return-value]


def _words(rng: Generator, count: int) -> str:
    alphabets = [list(string.digits) if rng.random() < 0.12 else LETTERS for _ in range(count)]
    return " ".join("".join(rng.choice(alphabet, rng.integers(2, 9))) for alphabet in alphabets).capitalize()


def _colour(rng: Generator) -> Colour:
    return tuple(rng.integers(0, 256, 3).tolist())


def _grey(rng: Generator, low: int, high: int) -> Colour:
    return tuple((rng.integers(low, high + 1) + rng.integers(-5, 6, 3)).clip(0, 255).tolist())
