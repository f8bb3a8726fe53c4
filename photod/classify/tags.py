"""The built-in tags, and how the heads' predictions combine into them."""

import numpy as np

from photod.features.description import REGIONS
from photod.learn.codebook import Array
from photod.learn.head import Prediction

ORIENTATION = "orientation"  # the one head that gives no tag
CHOICES = {"place": ("indoor", "outdoor"), "setting": ("manmade", "natural")}  # classes 0 and 1 of each head
SCENES = ("sunset", "forest", "mountain", "sea", "desert", "night")
NOT_PHOTOS = ("page", "blank")
LABELLED = (*CHOICES, *SCENES, *REGIONS)
HEADS = (*LABELLED, *NOT_PHOTOS)
TAGS = (*CHOICES["place"], *CHOICES["setting"], *SCENES, *REGIONS)
OUTDOOR_ONLY = (*SCENES, "sky")
WILD = ("forest", "desert")  # a city may have a sunset, a sea or a mountain, but not these

# A white wall passes for a little sky, and clutter for a little vegetation, so those two need more than even odds.
_BARS = {"place": 0.65, "setting": 0.65, "sky": 0.7, "vegetation": 0.6}
CONFIDENCE = np.array([_BARS.get(head, 0.5) for head in HEADS])[:, None]


def head_of(tag: str) -> tuple[str, int]:
    """The head that decides a built-in tag, and the class that stands for it."""
    return next(((head, pair.index(tag)) for head, pair in CHOICES.items() if tag in pair), (tag, 1))


def confidences(prediction: Prediction) -> Array:
    """(TAGS, n) from the prediction of all HEADS: the confidence of each tag that is given, and 0 for the others."""
    decided, posteriors = prediction.decisions(CONFIDENCE), prediction.posteriors
    given = np.where(decided[_HEAD_ROWS] == _CLASSES[:, None], posteriors[_HEAD_ROWS, _CLASSES], 0)
    tag, (page, blank) = dict(zip(TAGS, given, strict=True)), posteriors[-len(NOT_PHOTOS) :, 1]

    given[_SETTINGS] *= tag["outdoor"] > 0
    given[_OUTDOOR_ONLY] *= tag["indoor"] == 0
    given[_WILD] *= tag["manmade"] == 0
    tag["night"] *= tag["sunset"] < np.maximum(tag["night"], 0.9)  # a dark sunset is not yet night
    given *= np.maximum(page, blank) < 0.5
    np.copyto(tag["text"], page, where=page >= np.maximum(blank, 0.5))
    return given


_HEAD_ROWS, _CLASSES = np.array([(HEADS.index(head), label) for head, label in map(head_of, TAGS)]).T
_SETTINGS, _OUTDOOR_ONLY, _WILD = (list(map(TAGS.index, tags)) for tags in (CHOICES["setting"], OUTDOOR_ONLY, WILD))
