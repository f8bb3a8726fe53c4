"""The pictures that heads are trained on: each labelled photo, its turns and variations, and generated pictures."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

import cv2
import numpy as np
from PIL import Image

from photod.classify import generated
from photod.classify.labels import MASKED, Labelled
from photod.classify.tags import CHOICES, NOT_PHOTOS, SCENES
from photod.classify.variation import Tone, aged, reframed
from photod.errors import PhotodError, UnreadablePhoto
from photod.features.description import GRID, REGIONS, Floats, Pixels, turned
from photod.media.read import Photo, read_photo

UNKNOWN_PIXEL = 255
PHOTO = dict.fromkeys(NOT_PHOTOS, 0)
GENERATED_CYCLE = 8  # of every eight photos, three bring a page, a blank frame or lettering along


class Treatment(StrEnum):
    PLAIN = "plain"
    REFRAMED = "reframed"
    AGED = "aged"
    GENERATED = "generated"


@dataclass(frozen=True)
class TrainingPicture:
    pixels: Pixels
    treatment: Treatment
    quarters: int | None  # clockwise of upright, where that is known
    labels: dict[str, int] = field(default_factory=dict)
    cover: dict[str, Floats] = field(default_factory=dict)  # by region: the share of each cell, NaN where unknown


def read_labelled(row: Labelled) -> Photo:
    try:
        return read_photo(row.photo)
    except UnreadablePhoto as error:
        raise PhotodError(f"cannot train on {row.photo}: {error}") from error


def training_pictures(row: Labelled, pixels: Pixels) -> Iterator[TrainingPicture]:
    """The photo as it is comes first."""
    labels = {**_implied(row.labels), **row.labels, **PHOTO}
    yield TrainingPicture(pixels, Treatment.PLAIN, 0 if row.upright else None, labels, _cover(row))
    if row.upright:
        for quarters in (1, 2, 3):
            yield TrainingPicture(turned(pixels, 90 * quarters), Treatment.PLAIN, quarters)
    if row.held_out:
        return
    if row.upright:
        # A crop may cut a region away, but hardly changes the kind of scene.
        yield from _variations(row, pixels, {head: label for head, label in labels.items() if head not in REGIONS})
    yield from _generated(row, pixels)


def _variations(row: Labelled, pixels: Pixels, labels: dict[str, int]) -> Iterator[TrainingPicture]:
    rng = np.random.default_rng(row.number)
    yield TrainingPicture(reframed(pixels, rng), Treatment.REFRAMED, 0, labels)
    tone, quarters = list(Tone)[rng.integers(len(Tone))], int(rng.integers(4))
    old = aged(reframed(pixels, rng) if rng.random() < 0.5 else pixels, tone, rng.random() < 0.5, rng)
    yield TrainingPicture(turned(old, 90 * quarters), Treatment.AGED, quarters, PHOTO if quarters else labels)


def _generated(row: Labelled, pixels: Pixels) -> Iterator[TrainingPicture]:
    rng, turn = np.random.default_rng([row.number, 1]), row.number % GENERATED_CYCLE
    if turn == 0:
        sideways = int(rng.choice([0, 90, 180, 270], p=[0.79, 0.07, 0.07, 0.07]))
        page = turned(generated.page(pixels, rng), sideways)
        yield TrainingPicture(page, Treatment.GENERATED, None, {"page": 1, "blank": 0})
    elif turn == 1:
        yield TrainingPicture(generated.blank(rng), Treatment.GENERATED, None, {"page": 0, "blank": 1})
    elif turn == 2 and min(pixels.shape[:2]) >= 100:
        picture, mask = generated.lettered(pixels, rng)
        share = _by_cell(mask)
        cover = share if row.labels.get("text") == 0 else np.where(share > 0.5, share, np.nan)
        yield TrainingPicture(picture, Treatment.GENERATED, None, {"text": 1, **PHOTO}, {"text": cover})


def _implied(labels: dict[str, int]) -> dict[str, int]:
    implied: dict[str, int] = {}
    if labels.get("place") == CHOICES["place"].index("indoor"):
        implied |= dict.fromkeys(SCENES, 0)
    if labels.get("forest"):
        implied["vegetation"] = 1
    return implied


def _cover(row: Labelled) -> dict[str, Floats]:
    if row.mask is None:
        return {}
    try:
        with Image.open(row.mask) as image:
            mask = np.asarray(image)
    except OSError as error:
        raise PhotodError(f"cannot read the mask {row.mask}: {error}") from error
    if mask.ndim != 2 or not np.isin(mask, [0, 1, 2, 3, UNKNOWN_PIXEL]).all():
        raise PhotodError(f"the mask {row.mask} must have one channel, with values 0 to 3 and {UNKNOWN_PIXEL}")
    known = _by_cell(mask != UNKNOWN_PIXEL)
    known[known < 0.5] = np.nan
    return {name: _by_cell(mask == MASKED.index(name) + 1) / known for name in row.mask_covers}


def _by_cell(mask: Pixels) -> Floats:
    return cv2.resize(mask.astype(np.float32), (GRID, GRID), interpolation=cv2.INTER_AREA).ravel()  # type: ignore[return-value]
