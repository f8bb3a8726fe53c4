"""A photo with its regions drawn on it."""

from collections.abc import Mapping

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from photod.features.description import Floats, Pixels

COLOURS = {"sky": (86, 180, 233), "vegetation": (0, 190, 115), "people": (240, 110, 0), "text": (240, 228, 66)}
LEAST_WIDTH, LEGEND = 480, 30


def draw_regions(pixels: Pixels, regions: Mapping[str, Floats]) -> Image.Image:
    """Tint and outline each of `Model.regions` on the upright picture, above a legend of those that were found."""
    zoom = max(1, LEAST_WIDTH / max(pixels.shape[:2]))
    canvas = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    height, width = canvas.shape[:2]
    found = []
    for name, chances in regions.items():
        inside = cv2.resize(chances, (width, height), interpolation=cv2.INTER_CUBIC) >= 0.5
        if inside.any():
            canvas[inside] = 0.6 * canvas[inside] + 0.4 * np.array(COLOURS[name])
            outlines, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            cv2.drawContours(canvas, outlines, -1, COLOURS[name], 2)
            found.append(name)

    image = Image.new("RGB", (max(width, 320), height + LEGEND))
    image.paste(Image.fromarray(canvas))
    draw, font, x = ImageDraw.Draw(image), ImageFont.load_default(16), 10.0
    for name in found or ["no regions found"]:
        draw.text((x, height + LEGEND / 2), name, COLOURS.get(name, "white"), font, anchor="lm")
        x += draw.textlength(name, font) + 20
    return image
