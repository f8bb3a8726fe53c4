"""How well a picture's word embedding matches a sentence, and where the matches stop. It needs no model.

SigLIP's cosine runs high for some pictures whatever the words, and for some words whatever the picture. Taking the
usual word and the usual picture away leaves a score for which one cut serves in any library, however small it is and
however much of it shows the thing. benchmarks/words.py measures it, and benchmarks/words_vocabulary.py makes the file.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from photod.features.description import Floats
from photod.features.word_embedding import products, word_embeddings_from
from photod.learn.records import from_arrays

FILE = Path(__file__).with_name("vocabulary.npz")

USUAL_WORD_SHARE, USUAL_PICTURE_SHARE = 0.7, 0.75  # taking all of them away hides common things, such as night
CUT = 0.106  # the score with the best F1 for everyday words
UNIT = 0.01  # of score. With each, chance matches become rarer by a factor of e, and true ones likelier by as much
CHANCE_SHARE = 5e-4  # of a library passes the cut for a thing that it does not have
MOST_BY_CHANCE = 0.3  # the share of the results that may be expected to be such
THEME_SHARE = 1 / 4  # of a group's pictures must show a theme for it to be named


@dataclass(frozen=True, eq=False)
class Vocabulary:
    usual_word: Floats  # (768,): the mean of some hundreds of everyday words
    usual_picture: Floats  # (768,)
    themes: NDArray[np.str_]  # places and doings that an outing may be named after
    theme_embeddings: NDArray[np.uint8]  # as stored


@cache
def vocabulary() -> Vocabulary:
    with np.load(FILE) as arrays:
        return from_arrays(Vocabulary, arrays)


@dataclass(frozen=True, eq=False)
class Matcher:
    """For k sentences, a linear rule that gives a picture's strength: about the log-odds that it shows one."""

    weights: Floats  # (k, 768)
    biases: Floats  # (k,)

    @classmethod
    def of(cls, sentences: Floats) -> Matcher:
        """From their embeddings, (k, 768)."""
        usual = vocabulary()
        # A long sentence lies far from the usual word, and its scores spread wider.
        spreads = np.sqrt(np.linalg.norm(sentences - usual.usual_word, axis=1, keepdims=True))
        weights = (sentences - USUAL_WORD_SHARE * usual.usual_word) / spreads / UNIT
        return cls(weights, -USUAL_PICTURE_SHARE * weights @ usual.usual_picture - CUT / UNIT)

    def strengths(self, stored: bytes) -> Floats:
        """(n, k), for n word embeddings end to end."""
        return products(stored, self.weights) + self.biases


def matches(strengths: Floats) -> NDArray[np.intp]:
    """The places of those among a whole library's strengths that count as matches, the best first.

    In a large library some pictures pass the cut by chance. So the list also ends where too many of it could be
    such, as in Benjamini and Hochberg (1995): a few matches among many photos must be strong ones.
    """
    passing = np.flatnonzero(strengths > 0)
    passing = passing[np.argsort(-strengths[passing], kind="stable")]
    by_chance = len(strengths) * CHANCE_SHARE * np.exp(-strengths[passing])
    credible = np.flatnonzero(by_chance <= MOST_BY_CHANCE * np.arange(1, len(passing) + 1))
    return passing[: credible.max(initial=-1) + 1]


def themes_of(stored: list[bytes]) -> list[str]:
    """The themes that many of these pictures show, such as "beach", the most evident first."""
    strengths, themes = _theme_matcher().strengths(b"".join(stored)), []
    while (common := (strengths > 0).sum(axis=0) >= max(THEME_SHARE * len(stored), 1)).any():
        best = (strengths.clip(0).sum(axis=0) * common).argmax()
        themes.append(str(vocabulary().themes[best]))
        strengths = strengths[strengths[:, best] <= 0]  # or the coast would come with every beach
    return themes


@cache
def _theme_matcher() -> Matcher:
    return Matcher.of(word_embeddings_from([vocabulary().theme_embeddings.tobytes()]))
