"""STELLA's sequence-weighted clustering (Jaimes 5.2.2), with time and place added.

This is Ward's method: the two clusters whose union adds least squared error are joined, until the cheapest union
costs too much. Only clusters that hold nearby frames can join, and skipping a frame is penalised. A pause or a journey
between them adds to the cost, and a quick succession takes from it.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from photod.catalog.events import Frame
from photod.catalog.search import EARTH_KM
from photod.features.description import Floats

_STUCK_CLOCK = 30  # so many frames with one time say that the clock was not running

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Weights:
    content: float  # the added squared error at which an event ends, where nothing else is known
    most_frames: float = 4  # Ward's weight stops growing here, or any long event would fall into its scenes
    skip: float = 0.1
    usual_pause: float = 3600  # seconds that speak neither for nor against a new event
    pause: float = 0.5  # for each factor of e beyond that
    usual_km: float = 5
    distance: float = 0.5
    same_place: float = 0.1


WEIGHTS = {"network": Weights(content=1.3), "classic": Weights(content=1.3)}


def cluster(frames: Sequence[Frame], embeddings: Floats, weights: Weights) -> list[list[int]]:
    """The indices of each cluster's frames. `frames` are in sequence, and `embeddings` of unit length."""
    members = {index: [index] for index in range(len(frames))}
    means, squares = list(embeddings.astype(float)), [1.0] * len(frames)
    ends = [[] if frame.lat is None else [(index, _point(frame))] for index, frame in enumerate(frames)]
    links: list[dict[int, float]] = [{} for _ in frames]
    versions = [0] * len(frames)

    def offer(a: int, b: int) -> None:
        size_a, size_b = len(members[a]), len(members[b])
        weight = size_a * size_b / (size_a + size_b)
        error = min(weight, weights.most_frames) * (squares[a] + squares[b] - 2 * float(means[a].dot(means[b])))
        cost = error / weights.content - 1 + links[a][b]
        if ends[a] and ends[b]:
            km = EARTH_KM * min(math.dist(p, q) for _, p in ends[a] for _, q in ends[b])
            cost += _journey(km, weights)
        if cost < 0:
            heapq.heappush(offers, (cost, a, b, versions[a], versions[b]))

    offers: list[tuple[float, int, int, int, int]] = []
    for a, b, cost in _links(frames, weights):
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


def _links(frames: Sequence[Frame], weights: Weights) -> Iterator[tuple[int, int, float]]:
    """Each frame with the two before it, and with the last from its own camera, for which nothing is skipped."""
    sharing = Counter(frame.moment for frame in frames)
    timed = [frame.stream == 0 and sharing[frame.moment] < _STUCK_CLOCK for frame in frames]
    latest: dict[str | None, int] = {}
    for b, frame in enumerate(frames):
        skips = {a: b - a - 1 for a in range(max(b - 2, 0), b)}
        if timed[b] and frame.camera in latest:
            skips[latest[frame.camera]] = 0
        latest[frame.camera] = b
        for a, skipped in skips.items():
            seconds = frame.moment - frames[a].moment
            pause = math.log((seconds + 10) / weights.usual_pause) if timed[b] or seconds else 0
            yield a, b, weights.skip * skipped + weights.pause * pause


def _journey(km: float, weights: Weights) -> float:
    return weights.distance * math.log1p((km / weights.usual_km) ** 2) - weights.same_place


def _point(frame: Frame) -> Point:
    lat, lon = math.radians(frame.lat or 0), math.radians(frame.lon or 0)
    return math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)
