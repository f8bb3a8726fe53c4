"""A tag from a few whole photos, with the rest of the library as unlabelled company.

Scores here are likenesses: 1 is as like the examples as they are like each other. That needs no counter-examples,
and does not depend on how large the library is or how much of it shows the thing.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np

from photod.classify.taught.rules import WholeRule, unit, weighted
from photod.classify.taught.selection import Learned, expected_recall, pick
from photod.features.basis import Basis
from photod.learn.codebook import Array, sigmoid

CLASSIFIERS = {"prototype": 1, "nearest examples": 4}  # the power of the cosine in a kernel
MOST_LABELLED = 300  # of each kind
NEAREST, OTHERS = 500, 700  # photos of the library that take part: the likest, and some of the rest
SAME_MOMENT = 0.93  # a cosine. A burst counts once, or it would be its own only company.
NEIGHBOURS, COMPANY = 10, 2  # a photo is blended with its nearest, which together weigh this much
MOST_GAIN = 0.28  # of likeness by blending. In a small library, a photo's nearest may be nothing like it.
LONE_LIKENESS = 0.6  # the cosine taken as usual where one example has no other to be compared with
CORE = 0.85  # the likeness at which a photo joins the examples
BOUNDARY, LEEWAY = 0.73, 0.1
CROWD_WIDTH = 0.04
SLOPE = 11  # log-odds to a unit of likeness
SURE = 1.65  # the log-odds that the user's own photos are given at least
SCARCITY = 3  # the log-odds against a photo's showing the thing, before looking
COHERENCES = (0.25, 0.38)  # the examples' mean cosine, over which trust in their cluster rises from none to full
LONE_TRUST = 0.3  # where one example cannot show it
NEAR_SLOPE, NEAR_PENALTY, NEAR_SCARCITY = 30, 12, 5.3  # log-odds: to a unit of cosine, of coherence, and at none
MARGIN = 0.2  # see `pick`
SLACK = 0.3  # the penalty on the final rule's departure from a prototype
SURROUNDINGS = 0.7  # the weight of the mean cell beside the embedding


class Prior(NamedTuple):
    """What the tag's words say of a photo before any example is seen."""

    odds: Callable[[Array], Array]  # from features
    example_weight: float  # of the examples' own log-odds beside these


NO_PRIOR = Prior(lambda features: np.zeros(len(features), np.float32), 1)


def feature_sets(basis: Basis) -> dict[str, Array]:
    """The groups of a summary's features that a tag may go by, as `weighted` takes them. The first is the usual."""
    traits = basis.spans()["traits"]
    subject = [0, len(basis.embedding_centre), 1]
    end = len(basis.embedding_centre) + len(basis.pooled_centre)
    surroundings = [end - len(basis.axes), end, SURROUNDINGS]
    sets = {"subject and surroundings": [subject, surroundings], "subject": [subject], "surroundings": [surroundings]}
    if traits.start < surroundings[0]:
        sets["subject and light"] = [subject, [traits.start, surroundings[0], 1.5]]
    return {name: np.array(groups) for name, groups in sets.items()}


def learn_whole(
    examples: Array,
    refused: Array,
    library: Iterable[Array],
    choices: Mapping[str, Array],
    prior: Prior = NO_PRIOR,
    coherences: tuple[float, float] = COHERENCES,
) -> Learned[WholeRule]:
    """All are features, which each of `choices` picks from. `library` yields the other photos in batches.

    The rule gives what is to be added to the prior's log-odds.
    """
    usual = next(iter(choices.values()))
    examples, refused = (each[_distinct(weighted(each, usual))] for each in map(_bounded, (examples, refused)))
    features = np.concatenate([examples, refused, _company(examples, library, usual, prior)])
    labelled = len(examples) + len(refused)
    features = features[_distinct(weighted(features, usual)) | (np.arange(len(features)) < labelled)]
    given = np.pad(np.repeat([1, -1], [len(examples), len(refused)]), (0, len(features) - labelled))

    points = {name: weighted(features, groups) for name, groups in choices.items()}
    name, classifier = _best_method(points, given)
    odds, weights, bias = (
        prior.example_weight * part for part in _judged(points[name], given, CLASSIFIERS[classifier], coherences)
    )
    prior_odds = prior.odds(features)
    weights = _fitted(points[name], given, odds + prior_odds, weights, bias + prior_odds)
    recall = expected_recall(sigmoid((odds + prior_odds)[given > 0]))
    return Learned(WholeRule(choices[name], weights, np.array(bias)), {"photo": f"{classifier} on {name}"}, recall)


def _best_method(points: Mapping[str, Array], given: Array) -> tuple[str, str]:
    methods = list(product(points, CLASSIFIERS))
    if not (given > 0).any():
        return methods[0]
    likenesses = {(name, kind): _likeness(points[name], given, given > 0, CLASSIFIERS[kind]) for name, kind in methods}
    return pick({method: _losses(likeness, given) for method, (likeness, _) in likenesses.items()}, MARGIN)


def _judged(points: Array, given: Array, power: int, coherences: tuple[float, float]) -> tuple[Array, Array, Array]:
    """Each point's log-odds, with the weights and the bias of a prototype that gives about the same.

    Examples that resemble each other lie in a cluster, which is then found whole. Those that do not, such as cakes
    at five parties, lie in other things' clusters, and only what is very near them can be trusted.
    """
    if not (given > 0).any():
        return np.zeros(len(points)), np.zeros(points.shape[1]), np.array(0.0)
    likeness, coherence = _likeness(points, given, given > 0, power)
    trust = float(np.interp(coherence, coherences, (0, 1))) if (given > 0).sum() > 1 else LONE_TRUST
    odds, weights, bias = _by_cluster(points, given, power)
    slope, offset = (1 - trust) * NEAR_SLOPE, (trust - 1) * (NEAR_PENALTY * coherence + NEAR_SCARCITY)
    return (
        trust * odds + slope * likeness * coherence + offset,
        trust * weights + slope * points[given > 0].mean(axis=0),
        np.array(trust * bias + offset),
    )


def _by_cluster(points: Array, given: Array, power: int) -> tuple[Array, Array, float]:
    """As `_judged`, by the cluster that the examples lie in."""
    blended, most = _blended(points), _likeness(points, given, given > 0, power)[0] + MOST_GAIN
    core = (np.minimum(_likeness(blended, given, given > 0, power)[0], most) > CORE) & (given == 0)
    core[np.flatnonzero(core)[MOST_LABELLED:]] = False
    likeness = np.minimum(_likeness(blended, given, core | (given > 0), power)[0], most)
    # Where unrelated photos often come out alike, as with weak features, less can be claimed.
    chance = _chance(_likeness(points, given.clip(0), given > 0, 1)[0][given == 0])
    slope, boundary = min(SLOPE, 1 / chance), max(_boundary(likeness[given == 0]), 0.5 + SCARCITY * chance)
    odds = slope * (likeness - boundary)
    members = points[(given > 0) | (odds > 0) & (given == 0)]
    prototype = members.mean(axis=0)
    usual = (len(members) * prototype @ prototype - 1) / (len(members) - 1) if len(members) > 1 else LONE_LIKENESS
    return odds, slope * prototype / max(usual, 0.1), -slope * max(boundary, BOUNDARY)


def _bounded(rows: Array) -> Array:
    return rows[:: 1 + len(rows) // (MOST_LABELLED + 1)]


def _distinct(points: Array) -> Array:
    return np.tril(points @ points.T > SAME_MOMENT, -1).sum(axis=1) == 0


def _company(examples: Array, library: Iterable[Array], groups: Array, prior: Prior) -> Array:
    """The photos nearest the examples and the words, and a sample of the rest, in one pass and bounded memory."""
    rng, rows, keys, points = np.random.default_rng(0), examples[:0], np.zeros((0, 2)), weighted(examples, groups)
    for batch in library:
        nearness = ((weighted(batch, groups) @ points.T).clip(0) ** 2).sum(axis=1) + sigmoid(prior.odds(batch))
        rows = np.concatenate([rows, batch])
        keys = np.concatenate([keys, np.stack([-nearness, rng.random(len(batch))], axis=1)])
        order = np.argsort(keys[:, 0])
        order = np.concatenate([order[:NEAREST], order[NEAREST:][np.argsort(keys[order[NEAREST:], 1])[:OTHERS]]])
        rows, keys = rows[order], keys[order]
    return rows


def _blended(points: Array) -> Array:
    """Each photo drawn towards its neighbours, twice over. Kinds of photo then stand apart as clusters."""
    cosines = points @ points.T
    np.fill_diagonal(cosines, 0)
    count = min(NEIGHBOURS, len(points))
    links = np.where(cosines >= np.partition(cosines, -count, axis=1)[:, [-count]], cosines.clip(0) ** 3, 0)
    links += links.T
    links /= links.sum(axis=1, keepdims=True) + 0.03  # a photo with no near neighbour stays as it is
    return unit(points + COMPANY * links @ unit(points + links @ points))


def _likeness(points: Array, given: Array, members: Array, power: int) -> tuple[Array, float]:
    """Of each point to the members, and the cosine that counts as 1. A labelled point is judged without itself."""
    weights = np.where(given > 0, 2, 1)[members].astype(np.float32)
    cosines = points @ points[members].T
    kernel = cosines if power == 1 else cosines.clip(0) ** power
    own = np.zeros(len(points))
    own[members] = weights
    scores = (kernel @ weights - own) / np.maximum(weights.sum() - own, 1)
    scores = scores if power == 1 else scores.clip(0) ** (1 / power)
    usual = max(float(np.average(scores[members], weights=weights)) if len(weights) > 1 else LONE_LIKENESS, 0.2)
    likeness = scores / usual
    if (refused := given < 0).any():
        # Counter-examples take likeness from the photos that they explain better than the members do.
        rivals = points @ points[refused].T
        rivals[refused, np.arange(refused.sum())] = 0
        cosines[members, np.arange(members.sum())] = 0
        likeness -= 2 * (rivals.max(axis=1) - cosines[:, (given > 0)[members]].max(axis=1)).clip(0)
    return likeness, usual


def _losses(likeness: Array, given: Array) -> Array:
    """For each example, by how many other photos it is outranked when left out, as a logarithm."""
    return np.log(2 + np.where(given < 0, 5, given == 0) @ (likeness[:, None] >= likeness[given > 0]))


def _boundary(likeness: Array) -> float:
    """Where the fewest photos lie, near the usual place."""
    places = BOUNDARY + np.linspace(-1.5, 1.5, 31) * LEEWAY
    crowd = np.exp(-0.5 * ((likeness[:, None] - places) / CROWD_WIDTH) ** 2).sum(axis=0)
    return float(places[np.argmin(np.log(crowd + 1) + ((places - BOUNDARY) / LEEWAY) ** 2)])


def _chance(likeness: Array) -> float:
    """The variance of likeness by chance alone. The side below zero shows it, however common the thing is."""
    below = likeness[likeness < 0]
    return float(((below**2).sum() + 0.01) / (len(below) + 1))


def _fitted(points: Array, given: Array, odds: Array, start: Array, offsets: Array) -> Array:
    """Linear weights that, with the offsets, give these odds without the neighbours, and so serve for arrivals too.

    They depart little from `start`, which is what remains for photos unlike any that the library held.
    """
    odds = np.where(given > 0, odds.clip(SURE), np.where(given < 0, odds.clip(None, -SURE), odds))
    slack = SLACK * np.where(given == 0, 1, 0.2) * (1 + (odds / SURE / 2) ** 2)  # what counts is the boundary
    amounts = np.linalg.solve(points @ points.T + np.diag(slack), odds - points @ start - offsets)
    return (start + amounts @ points).astype(np.float32)
