"""A tag in an indexed library: from the examples' word embeddings too, and from the tag's own words."""

from collections.abc import Iterable

import numpy as np

from photod.classify.taught.rules import IndexedRule, WholeRule
from photod.classify.taught.selection import Learned
from photod.classify.taught.whole import NO_PRIOR, Prior, feature_sets, learn_whole
from photod.features.basis import Basis
from photod.features.word_embedding import WIDTH
from photod.features.word_matching import Matcher, vocabulary
from photod.learn.codebook import Array

WORD_EMBEDDING = 4 / 3  # its weight beside all the other features
WORDS_SLOPE, WORDS_SCARCITY = 0.8, 0.5  # log-odds to a unit of strength, and against a photo at the cut of a search
EXAMPLE_WEIGHT = 0.5  # beside words that describe them; the model has seen far more cakes than five
COHERENCES = (0.3, 0.5)  # see whole.py; unrelated pictures lie closer in word embeddings
DESCRIBED = -1  # the median strength of examples that the words describe
APART = 2  # the strength by which the examples must pass the counter-examples, or the tag means something narrower
NEVER = -20.0  # log-odds


def learn_indexed(
    examples: Array,
    refused: Array,
    library: Iterable[Array],
    basis: Basis,
    words: tuple[str, Array] | None,
    unindexed: WholeRule | None,
) -> Learned[IndexedRule]:
    """As `learn_whole`, on `indexed_features`. `words` is a text and its embedding; without it, examples are needed.

    `unindexed` is for pictures that have no word embedding yet. Without it they get no tag.
    """
    weights, bias, prior, methods = np.zeros(WIDTH, np.float32), 0.0, NO_PRIOR, {}
    if words:
        matcher = Matcher.of(words[1][None])
        direction, offset = matcher.weights[0], matcher.biases[0] + matcher.weights[0] @ vocabulary().usual_picture
        if _describes(*(each[:, -WIDTH:] @ direction + offset for each in (examples, refused))):
            weights, bias = WORDS_SLOPE * direction, WORDS_SLOPE * offset - WORDS_SCARCITY
            prior = Prior(lambda features: features[:, -WIDTH:] @ weights + bias, EXAMPLE_WEIGHT)
            methods = {"words": words[0]}
    learned = learn_whole(examples, refused, library, _choices(basis, examples.shape[1]), prior, COHERENCES)
    indexed = WholeRule(learned.rule.view, learned.rule.weights, np.array(learned.rule.bias + bias))
    never = WholeRule(np.array([[0, 1, 1]]), np.zeros(1), np.array(NEVER))
    rule = IndexedRule(indexed, weights, unindexed or never)
    return Learned(rule, methods | learned.methods if len(examples) else methods, learned.recall)


def _describes(examples: Array, refused: Array) -> bool:
    """By the words' strengths. "Rex" describes no dog, and "our dog" does not tell him from the neighbours' ones."""
    if not len(examples):
        return True
    return bool(np.median(examples) > DESCRIBED and (not len(refused) or examples.mean() > refused.mean() + APART))


def _choices(basis: Basis, feature_count: int) -> dict[str, Array]:
    choices = feature_sets(basis)
    name, usual = next(iter(choices.items()))
    words = [feature_count - WIDTH, feature_count, WORD_EMBEDDING * np.linalg.norm(usual[:, 2])]
    return {f"word embedding, {name}": np.array([*usual, words])} | choices
