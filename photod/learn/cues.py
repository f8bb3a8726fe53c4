"""A small perceptron that looks for cues in each part of a sample and averages their votes.

A linear projection has to average the parts first, which drowns one telling part in all the rest.
"""

from dataclasses import dataclass

import numpy as np

from photod.learn.codebook import Array, softmax

HIDDEN, BATCH, SEEN = 192, 64, 12  # each step sees this many of a sample's parts, which also curbs overfitting
EPOCHS, FEWEST_STEPS, RATE, DECAY = 10, 300, 2e-3, 0.2
ALONE = 0.7  # of the loss is on each part's own vote, and the rest on their average


@dataclass(frozen=True, eq=False)
class Cues:
    weights: Array  # (..., channels, hidden)
    biases: Array  # (..., parts, hidden): a cue may count in one place and not in another
    votes: Array  # (..., hidden, classes)

    def __call__(self, parts: Array) -> Array:
        """(parts, channels) to (..., classes) scores, which sum to zero."""
        found = np.maximum(parts @ self.weights + self.biases, 0).mean(axis=-2, keepdims=True)
        scores = (found @ self.votes)[..., 0, :]
        return scores - scores.mean(axis=-1, keepdims=True)


def fit_cues(samples: Array, labels: Array, rng: np.random.Generator) -> Cues:
    """AdamW on the cross-entropy. `samples` is (n, parts, channels)."""
    (count, parts, channels), classes = samples.shape, labels.max() + 1
    some = samples[:: 1 + count // 500].astype(np.float32)
    centre, spread = some.mean(axis=(0, 1)), some.std(axis=(0, 1)) + 1e-3
    shapes = (channels, HIDDEN), (parts, HIDDEN), (HIDDEN, classes)
    values = [rng.normal(0, 0.02, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(value) for value in values] for _ in range(2))
    steps = max(FEWEST_STEPS, EPOCHS * count // BATCH)
    order = np.concatenate([rng.permutation(count) for _ in range(1 + steps * BATCH // count)])
    for step, batch in enumerate(order[: steps * BATCH].reshape(steps, BATCH), 1):
        places = rng.permutation(parts)[:SEEN]
        inputs = (samples[batch[:, None], places] - centre) / spread
        slopes = _slopes(Cues(*values), inputs, places, np.eye(classes, dtype=np.float32)[labels[batch]])
        pace = RATE * min(step / 30, 1 - step / steps)
        for value, slope, mean, square in zip(values, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += max(0.01, 1 / step) * (slope**2 - square)
            value -= pace * (mean / (np.sqrt(square) + 1e-6) + DECAY * value)
    weights, biases, votes = values
    return Cues(weights / spread[:, None], biases - centre / spread @ weights, votes)


def _slopes(cues: Cues, inputs: Array, places: Array, truth: Array) -> tuple[Array, Array, Array]:
    """The loss's gradient for the weights, biases and votes."""
    flat = inputs.reshape(-1, inputs.shape[-1])
    found = np.maximum((flat @ cues.weights).reshape(len(inputs), -1, HIDDEN) + cues.biases[places], 0)
    scores = found @ cues.votes
    error = ALONE * softmax(scores) + (1 - ALONE) * softmax(scores.mean(axis=1, keepdims=True)) - truth[:, None]
    back = (error @ cues.votes.T) * (found > 0)
    biases = np.zeros_like(cues.biases)
    biases[places] = back.sum(axis=0)
    return flat.T @ back.reshape(-1, HIDDEN), biases, np.tensordot(found, error, ((0, 1), (0, 1)))
