"""Another take on a training photo, so that heads do not learn one collection's framing and tone."""

import cv2
import numpy as np

from photod.features.description import Pixels

SEPIA = np.array([1.1, 0.95, 0.75])


def varied(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Mirrored, a little tilted, cropped (mostly to portrait, which collections lack) and toned like an old print."""
    height, width = pixels.shape[:2]
    tilt = cv2.getRotationMatrix2D((width / 2, height / 2), rng.normal(0, 3), 1.05)
    picture = cv2.warpAffine(pixels[:, ::-1], tilt, (width, height), borderMode=cv2.BORDER_REFLECT)
    aspect = rng.choice([2 / 3, 3 / 4, 3 / 4, 1, 16 / 9])
    tall = min(height, width / aspect) * rng.uniform(0.75, 1)
    rows, columns = max(1, int(tall)), max(1, int(tall * aspect))
    top, left = int((height - rows) * rng.beta(2, 2)), int((width - columns) * rng.beta(2, 2))
    values: np.ndarray = picture[top : top + rows, left : left + columns].astype(np.float32) / 255

    kind = rng.random()
    if kind < 0.2:
        values = values.mean(axis=2, keepdims=True) * (SEPIA if kind < 0.07 else np.ones(3))
    elif kind < 0.7:
        values = values ** rng.uniform(0.75, 1.3) * rng.uniform(0.9, 1.1, 3)
    toned = (values * 255).clip(0, 255).astype(np.uint8)
    return cv2.GaussianBlur(toned, (0, 0), rng.uniform(0.5, 1.5)) if rng.random() < 0.2 else toned
