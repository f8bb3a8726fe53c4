"""STELLA's sequence-weighted clustering (Jaimes 5.2.2), with time and place added.

This is Ward's method: the two clusters whose union adds least squared error are joined, until the cheapest union
costs too much. Only clusters that hold nearby items can join, and skipping an item is penalised. A pause or a journey
between them adds to the cost, and a quick succession takes from it.

Without times, a skip is never worth its penalty and early unions go wrong more often. Clusters are then unbroken
runs, among which the least squared error can be found exactly.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from photod.catalog.events import SequenceItem
from photod.features.description import Floats
from photod.media.distances import EARTH_KM

_STUCK_CLOCK = 30  # so many items with one time say that the clock was not running

Point = tuple[float, float, float]


@dataclass(frozen=True)
class ClusterWeights:
    content: float  # the added squared error that speaks neither for nor against a new event
    unrelated: float  # without times: the cosine of two embeddings below which nothing is shared,
    related: float  # that above which a pair counts no more, so that a few retakes do not pass for an event,
    new_event: float  # and the squared error that one more event must save
    skip: float = 0.1
    usual_pause: float = 2400  # seconds that do the same
    pause: float = 0.5  # for each factor of e beyond that
    usual_km: float = 7.5
    distance: float = 0.6
    same_place: float = 0.1


WEIGHTS = {"network": ClusterWeights(1.9, 0.1, 0.4, 2.6), "classic": ClusterWeights(2.0, 0.06, 0.21, 1.75)}


def cluster(items: Sequence[SequenceItem], embeddings: Floats, weights: ClusterWeights) -> list[list[int]]:
    """The indices of each cluster's items. `items` are in sequence, and `embeddings` of unit length."""
    stuck = len(items) >= _STUCK_CLOCK and items[0].moment == items[-1].moment
    return _by_sequence(embeddings, weights) if items[0].stream or stuck else _by_time(items, embeddings, weights)


def _by_sequence(embeddings: Floats, weights: ClusterWeights) -> list[list[int]]:
    count = len(embeddings)
    likeness = ((embeddings @ embeddings.T - weights.unrelated) / (weights.related - weights.unrelated)).clip(0, 1)
    # A run's squared error is its length, less the sum of the likenesses in it divided by its length.
    sums, least, starts, lengths = np.zeros(count), np.zeros(count + 1), [0], np.arange(count, 0, -1)
    for end in range(1, count + 1):
        sums[:end] += 2 * likeness[end - 1, end - 1 :: -1].cumsum()[::-1] - 1
        errors = least[:end] - sums[:end] / lengths[-end:]
        starts.append(int(errors.argmin()))
        least[end] = errors[starts[-1]] + weights.new_event
    runs = []
    while count:
        runs.append(list(range(starts[count], count)))
        count = starts[count]
    return runs[::-1]


def _by_time(items: Sequence[SequenceItem], embeddings: Floats, weights: ClusterWeights) -> list[list[int]]:
    members = {index: [index] for index in range(len(items))}
    means, squares = list(embeddings.astype(float)), [1.0] * len(items)
    ends = [[] if item.lat is None else [(index, _point(item))] for index, item in enumerate(items)]
    links: list[dict[int, float]] = [{} for _ in items]
    versions = [0] * len(items)

    def offer(a: int, b: int) -> None:
        size_a, size_b = len(members[a]), len(members[b])
        weight = size_a * size_b / (size_a + size_b)
        error = weight * (squares[a] + squares[b] - 2 * float(means[a].dot(means[b])))
        # Content has a limited say, or any long outing would fall into its scenes.
        cost = min(error / weights.content - 1, 1) + links[a][b]
        if ends[a] and ends[b]:
            km = EARTH_KM * min(math.dist(p, q) for _, p in ends[a] for _, q in ends[b])
            cost += _journey(km, weights)
        if cost < 0:
            heapq.heappush(offers, (cost, a, b, versions[a], versions[b]))

    offers: list[tuple[float, int, int, int, int]] = []
    for a, b, cost in _links(items, weights):
        links[a][b] = links[b][a] = cost
        offer(a, b)
    while offers:
        _, a, b, *offered = heapq.heappop(offers)
        if offered != [versions[a], versions[b]]:
            continue
        if len(members[a]) < len(members[b]):
            a, b = b, a
        versions[a], versions[b] = versions[a] + 1, -1
        means[a] += (means[b] - means[a]) * (len(members[b]) / (len(members[a]) + len(members[b])))
        squares[a] = float(means[a].dot(means[a]))
        members[a] += members.pop(b)
        if fixes := ends[a] + ends[b]:
            ends[a] = [min(fixes), max(fixes)]
        del links[a][b], links[b][a]
        for other, cost in links[b].items():
            del links[other][b]
            links[a][other] = links[other][a] = min(cost, links[a].get(other, math.inf))
        for other in links[a]:
            offer(a, other)
    return sorted(map(sorted, members.values()))


def _links(items: Sequence[SequenceItem], weights: ClusterWeights) -> Iterator[tuple[int, int, float]]:
    """Each item with the two before it, and with the last from its own camera, for which nothing is skipped."""
    sharing = Counter(item.moment for item in items)
    timed = [sharing[item.moment] < _STUCK_CLOCK for item in items]
    latest: dict[str | None, int] = {}
    for b, item in enumerate(items):
        skips = {a: b - a - 1 for a in range(max(b - 2, 0), b)}
        if timed[b] and item.camera in latest:
            skips[latest[item.camera]] = 0
        latest[item.camera] = b
        for a, skipped in skips.items():
            seconds = item.moment - items[a].moment
            pause = math.log((seconds + 10) / weights.usual_pause) if timed[b] or seconds else 0
            yield a, b, weights.skip * skipped + weights.pause * pause


def _journey(km: float, weights: ClusterWeights) -> float:
    return weights.distance * math.log1p((km / weights.usual_km) ** 2) - weights.same_place


def _point(item: SequenceItem) -> Point:
    lat, lon = math.radians(item.lat or 0), math.radians(item.lon or 0)
    return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)
