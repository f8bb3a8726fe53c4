"""A tag from a few whole photos, with the rest of the library as unlabelled company.

Scores here are likenesses: 1 is as like the examples as they are like each other. That needs no counter-examples,
and does not depend on how large the library is or how much of it shows the thing.
"""

from collections.abc import Iterable
from itertools import product

import numpy as np

from photod.classify.taught.rules import WholeRule, unit, viewed
from photod.classify.taught.selection import Learned, expected_recall, pick
from photod.features.basis import Basis
from photod.learn.codebook import Array, sigmoid

CLASSIFIERS = {"prototype": 1, "nearest examples": 4}  # the power of the cosine in a kernel
MOST_LABELLED = 300  # of each kind
NEAREST, OTHERS = 500, 700  # photos of the library that take part: the likest, and some of the rest
SAME_SHOT = 0.93  # a cosine. A burst counts once, or it would be its own only company.
NEIGHBOURS, COMPANY = 10, 2  # a photo is blended with its nearest, which together weigh this much
LONE_LIKENESS = 0.6  # the cosine taken as usual where one example has no other to be compared with
CORE = 0.85  # the likeness at which a photo joins the examples
BOUNDARY, LEEWAY = 0.73, 0.1
CROWD_WIDTH = 0.04
SLOPE = 11  # log-odds to a unit of likeness
SURE = 1.65  # the log-odds that the user's own photos are given at least
SCARCITY = 3  # the log-odds against a photo's showing the thing, before looking
MARGIN = 0.2  # see `pick`
SLACK = 0.3  # the penalty on the final rule's departure from a prototype
SURROUNDINGS = 0.7  # the weight of the mean cell beside the embedding


def views_of(basis: Basis) -> dict[str, Array]:
    traits = basis.spans()["traits"]
    subject = [0, len(basis.embedding_centre), 1]
    end = len(basis.embedding_centre) + len(basis.pooled_centre)
    surroundings = [end - len(basis.axes), end, SURROUNDINGS]
    views = {"subject and surroundings": [subject, surroundings], "subject": [subject], "surroundings": [surroundings]}
    if traits.start < surroundings[0]:
        views["subject and light"] = [subject, [traits.start, surroundings[0], 1.5]]
    return {name: np.array(groups) for name, groups in views.items()}


def learn_whole(examples: Array, refused: Array, library: Iterable[Array], basis: Basis) -> Learned:
    """All are features of summaries. `library` yields the other photos in batches."""
    views = views_of(basis)
    usual = next(iter(views.values()))
    examples, refused = (each[_distinct(viewed(each, usual))] for each in map(_bounded, (examples, refused)))
    features = np.concatenate([examples, refused, _company(examples, library, usual)])
    labelled = len(examples) + len(refused)
    kept = _distinct(viewed(features, usual)) | (np.arange(len(features)) < labelled)
    features = features[kept]
    given = np.pad(np.repeat([1, -1], [len(examples), len(refused)]), (0, len(features) - labelled))

    points = {name: viewed(features, view) for name, view in views.items()}
    losses = {
        (name, classifier): _losses(_likeness(points[name], given, given > 0, power), given)
        for name, (classifier, power) in product(views, CLASSIFIERS.items())
    }
    name, classifier = pick(losses, MARGIN)
    blended, power = _blended(points[name]), CLASSIFIERS[classifier]
    first = _likeness(blended, given, given > 0, power)
    core = (first > CORE) & (given == 0)
    core[np.flatnonzero(core)[MOST_LABELLED:]] = False
    likeness = _likeness(blended, given, core | (given > 0), power)
    # Where unrelated photos often come out alike, as with weak features, less can be claimed.
    chance = _chance(_likeness(points[name], given.clip(0), given > 0, 1)[given == 0])
    slope, boundary = min(SLOPE, 1 / chance), max(_boundary(likeness[given == 0]), 0.5 + SCARCITY * chance)
    odds = slope * (likeness - boundary)
    recall = expected_recall(sigmoid(odds[given > 0]))
    return Learned(
        _rule(views[name], points[name], given, odds, slope, boundary), {"photo": f"{classifier} on {name}"}, recall
    )


def _bounded(rows: Array) -> Array:
    return rows[:: 1 + len(rows) // (MOST_LABELLED + 1)]


def _distinct(points: Array) -> Array:
    return np.tril(points @ points.T > SAME_SHOT, -1).sum(axis=1) == 0


def _company(examples: Array, library: Iterable[Array], view: Array) -> Array:
    """The photos nearest the examples, and a sample of the rest, in one pass and bounded memory."""
    rng, rows, keys, points = np.random.default_rng(0), examples[:0], np.zeros((0, 2)), viewed(examples, view)
    for batch in library:
        nearness = ((viewed(batch, view) @ points.T).clip(0) ** 2).sum(axis=1)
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


def _likeness(points: Array, given: Array, members: Array, power: int) -> Array:
    """Of each point to the members. A member or counter-example is judged without itself."""
    weights = np.where(given > 0, 2, 1)[members].astype(np.float32)
    cosines = points @ points[members].T
    kernel = cosines if power == 1 else cosines.clip(0) ** power
    own = np.zeros(len(points))
    own[members] = weights
    scores = (kernel @ weights - own) / np.maximum(weights.sum() - own, 1)
    scores = scores if power == 1 else scores.clip(0) ** (1 / power)
    usual = np.average(scores[members], weights=weights) if len(weights) > 1 else LONE_LIKENESS
    likeness = scores / max(usual, 0.2)
    if (refused := given < 0).any():
        # Counter-examples take likeness from the photos that they explain better than the members do.
        rivals = points @ points[refused].T
        rivals[refused, np.arange(refused.sum())] = 0
        cosines[members, np.arange(members.sum())] = 0
        likeness -= 2 * (rivals.max(axis=1) - cosines[:, (given > 0)[members]].max(axis=1)).clip(0)
    return likeness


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


def _rule(view: Array, points: Array, given: Array, odds: Array, slope: float, boundary: float) -> WholeRule:
    """One linear rule that gives these odds without the neighbours, and so serves for new arrivals too.

    It starts from the members' prototype, which is what remains for photos unlike any that the library held.
    """
    odds = np.where(given > 0, odds.clip(SURE), np.where(given < 0, odds.clip(None, -SURE), odds))
    members = points[odds > 0]
    prototype = members.mean(axis=0)
    usual = (len(members) * prototype @ prototype - 1) / (len(members) - 1) if len(members) > 1 else LONE_LIKENESS
    start, bias = slope * prototype / max(usual, 0.1), -slope * max(boundary, BOUNDARY)
    slack = SLACK * np.where(given == 0, 1, 0.2) * (1 + (odds / SURE / 2) ** 2)  # what counts is the boundary
    amounts = np.linalg.solve(points @ points.T + np.diag(slack), odds - points @ start - bias)
    return WholeRule(view, (start + amounts @ points).astype(np.float32), np.array(bias))
