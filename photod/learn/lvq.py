"""Learning a codebook: learning vector quantisation, its size by modified MDL, and bagging."""

import numpy as np
from sklearn.cluster import kmeans_plusplus

from photod.learn.codebook import Array, Codebook, log_sum_exp
from photod.learn.records import stacked

LLOYD_ROUNDS, LVQ_ROUNDS, LVQ_RATE = 8, 4, 0.3
SMALLEST_CELL = 8  # samples


def quantise(points: Array, weights: Array, vectors: Array) -> Array:
    """Lloyd's rounds from these starting vectors, for the points of one class."""
    for _ in range(LLOYD_ROUNDS):
        members = _membership(points, vectors) * weights
        mass = members.sum(axis=1, keepdims=True)
        vectors = np.where(mass > 0, members @ points / np.maximum(mass, 1e-12), vectors)
    return vectors


def description_length(points: Array, weights: Array, vectors: Array) -> float:
    """Nats to send the mixture and then the points (section 3.4.3).

    The modification of MDL: a codeword is sent only as precisely as the samples in its own cell warrant.
    """
    members = _membership(points, vectors) * weights
    counts, total = np.maximum(members.sum(axis=1), 1), weights.sum()
    squares = (points - vectors[:, None]) ** 2
    variance = np.einsum("qn,qnd->d", members, squares) / total + 1e-6
    mixture = log_sum_exp(np.log(counts / total)[:, None] - squares @ (0.5 / variance), axis=0)
    data = total / 2 * np.log(2 * np.pi * variance).sum() - weights @ mixture
    return float(data + len(vectors) / 2 * np.log(total) + points.shape[1] / 2 * np.log(counts).sum())


def shortest_codebook(points: Array, weights: Array, slots: int, rng: np.random.Generator) -> Array:
    """The codewords of one class, as many as give the shortest description and at most `slots`."""
    largest = int(np.clip(len(points) // SMALLEST_CELL, 1, slots))
    sizes = np.unique(np.geomspace(1, largest, 16).round().astype(int))
    seeds = _seeds(points, weights, largest, rng)
    trials = (quantise(points, weights, seeds[:size]) for size in sizes)
    return min(trials, key=lambda vectors: description_length(points, weights, vectors))


def refine(points: Array, labels: Array, weights: Array, starts: list[Array], slots: int) -> Codebook:
    """Batch LVQ1 from each class's starting vectors: a codeword nears its own class's points and shuns others'."""
    owner = np.repeat(np.arange(len(starts)), [len(vectors) for vectors in starts])
    vectors = np.concatenate(starts)
    sign = np.where(owner[:, None] == labels, 1, -1)
    for _ in range(LVQ_ROUNDS):
        members = _membership(points, vectors) * weights
        pull = (members * sign) @ points - (members * sign).sum(axis=1, keepdims=True) * vectors
        vectors = vectors + LVQ_RATE / LVQ_ROUNDS * pull / np.maximum(members.sum(axis=1, keepdims=True), 1e-12)

    shape = len(starts), slots, points.shape[1]
    book = Codebook(np.zeros(shape, np.float32), np.zeros(shape[:2], np.float32), np.zeros(shape, np.float32))
    for label in range(len(starts)):
        own, words = points[labels == label], vectors[owner == label]
        members = _membership(own, words) * weights[labels == label]
        counts = members.sum(axis=1)
        scatter = np.einsum("qn,qnd->qd", members, (own - words[:, None]) ** 2)
        book.vectors[label, : len(words)], book.counts[label, : len(words)] = words, counts
        book.variances[label, : len(words)] = scatter / np.maximum(counts, 1e-12)[:, None]
    return book


def learn_codebooks(
    points: Array, labels: Array, weights: Array, *, slots: int, bags: int, rng: np.random.Generator
) -> Codebook:
    """`bags` codebooks along a leading axis: one of the points as they are, the others of bootstrap samples.

    `points` is (n, dimensions); `labels` holds every number from 0 to the last class.
    """
    classes = [labels == label for label in range(labels.max() + 1)]
    starts = [shortest_codebook(points[own], weights[own], slots, rng) for own in classes]
    books = [refine(points, labels, weights, starts, slots)]
    for _ in range(bags - 1):
        drawn = weights * rng.exponential(size=len(weights))  # Rubin's bootstrap, which cannot lose a small class
        others = [
            quantise(points[own], drawn[own], _seeds(points[own], drawn[own], len(vectors), rng))
            for own, vectors in zip(classes, starts, strict=True)
        ]
        books.append(refine(points, labels, drawn, others, slots))
    return stacked(books)


def update_codebook(book: Codebook, points: Array, labels: Array, weights: Array, rng: np.random.Generator) -> Codebook:
    """Learn from new points together with samples regenerated from the codebook (section 6.2). No leading axes."""
    old = book.regenerate(rng)
    points, labels, weights = (np.concatenate(pair) for pair in zip(old, (points, labels, weights), strict=True))
    starts = []
    for label, (vectors, counts) in enumerate(zip(book.vectors, book.counts, strict=True)):
        own, words = labels == label, vectors[counts > 0]
        members = _membership(points[own], words) * weights[own]
        starts.append(members @ points[own] / np.maximum(members.sum(axis=1, keepdims=True), 1e-12))
    return refine(points, labels, weights, starts, book.counts.shape[-1])


def _seeds(points: Array, weights: Array, size: int, rng: np.random.Generator) -> Array:
    return kmeans_plusplus(points, size, sample_weight=weights, random_state=int(rng.integers(2**31)))[0]


def _membership(points: Array, vectors: Array) -> Array:
    """(codewords, n): whether each is the point's nearest."""
    nearest = ((vectors**2).sum(axis=1) - 2 * points @ vectors.T).argmin(axis=1)
    return np.arange(len(vectors))[:, None] == nearest
