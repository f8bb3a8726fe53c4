"""What was learned for a taught tag, and how it judges pictures."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from photod.features.description import GRID
from photod.features.signature import Signature, features_from
from photod.features.word_embedding import WIDTH, word_embeddings_from
from photod.features.word_matching import vocabulary
from photod.learn.codebook import Array, sigmoid
from photod.learn.records import from_arrays, to_arrays

type WordEmbeddings = Sequence[bytes | None]  # of some pictures; None for one that is not indexed

_ROWS, _COLUMNS = np.divmod(np.arange(GRID * GRID), GRID)
PLACES = np.stack([_COLUMNS, _ROWS], axis=1) + 0.5  # of the cells' centres: across, down
_ADJOINING = (np.abs(PLACES[:, None] - PLACES).max(axis=-1) <= 1).astype(np.float32)
AROUND = _ADJOINING / _ADJOINING.sum(axis=1, keepdims=True)


def unit(rows: Array) -> Array:
    return rows / np.sqrt(np.maximum(np.einsum("nd,nd->n", rows, rows), 1e-12))[:, None]


def weighted(features: Array, groups: Array) -> Array:
    """Rows of unit length. `groups` is (k, 3): where a group of features starts and stops, and its weight."""
    parts = [unit(features[:, int(start) : int(stop)]) * np.float32(weight) for start, stop, weight in groups]
    return np.concatenate(parts, axis=1) / np.float32(np.linalg.norm(groups[:, 2]))


def indexed_features(summaries: Sequence[bytes], word_embeddings: Sequence[bytes]) -> Array:
    """The features of each summary, and then how the word embedding differs from the usual picture's."""
    words = word_embeddings_from(word_embeddings) - vocabulary().usual_picture
    return np.concatenate([features_from(summaries), words], axis=1)


@dataclass(frozen=True, eq=False)
class WholeRule:
    needs_grid = False

    view: Array  # the groups of features that it uses; catalogs hold rules with this name
    weights: Array
    bias: Array

    def odds(self, features: Array) -> Array:
        return weighted(features, self.view) @ self.weights + self.bias

    def chances(self, signatures: Sequence[Signature], word_embeddings: WordEmbeddings = ()) -> Array:
        return sigmoid(self.odds(features_from([signature.summary_bytes() for signature in signatures])))


@dataclass(frozen=True, eq=False)
class IndexedRule:
    """Judges by the word embedding too, where a picture has one."""

    needs_grid = False

    indexed: WholeRule  # on `indexed_features`
    sentence: Array  # (768,): further weights for the last of those, from the tag's words
    unindexed: WholeRule

    def chances(self, signatures: Sequence[Signature], word_embeddings: WordEmbeddings = ()) -> Array:
        chances = self.unindexed.chances(signatures)
        if stored := {place: each for place, each in enumerate(word_embeddings) if each}:
            features = indexed_features([signatures[place].summary_bytes() for place in stored], [*stored.values()])
            chances[[*stored]] = sigmoid(self.indexed.odds(features) + features[:, -WIDTH:] @ self.sentence)
        return chances


def cells_of(signatures: Sequence[Signature]) -> Array:
    """(n, cells, features): each cell's channels, their mean round it, its height, and its way off the middle."""
    cells = np.stack([signature.grid for signature in signatures]).reshape(len(signatures), GRID * GRID, -1)
    places = np.stack([PLACES[:, 1], np.abs(PLACES[:, 0] - GRID / 2)], axis=1)
    return np.concatenate([cells, AROUND @ cells, np.broadcast_to(places, (*cells.shape[:2], 2))], -1, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Detector:
    """Logistic regression on a cell's features and on its nearness to each of some codewords."""

    centre: Array  # (features,)
    scale: Array  # (features,): 0 for those that are not used
    codewords: Array  # (codewords, features): none for a linear detector
    weights: Array  # (features + codewords,)
    bias: Array

    def inputs(self, cells: Array) -> Array:
        points = (cells - self.centre) * self.scale
        if not len(self.codewords):
            return points
        lengths = np.einsum("nd,nd->n", points, points)[:, None] + (self.codewords**2).sum(axis=1)
        return np.concatenate([points, np.exp(2 * points @ self.codewords.T - lengths)], axis=1)

    def __call__(self, cells: Array) -> Array:
        """(..., features) to log-odds, (...)."""
        return (self.inputs(cells.reshape(-1, cells.shape[-1])) @ self.weights + self.bias).reshape(cells.shape[:-1])


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Where each part lies from the first, in cells, and how strongly it shows."""

    offsets: Array  # (parts, 2): across, down
    spreads: Array  # (parts, 2)
    absent: Array  # (parts,): the strength of the best group of cells where the part is not
    present: Array  # (parts,): the same where it is

    def fit(self, strengths: Array) -> Array:
        """(parts, n, cells) to (n,): near 1 for the object and 0 for none, by its weakest part at its best place."""
        shown = (strengths - self.absent[:, None, None]) / (self.present - self.absent)[:, None, None]
        best = shown[0]
        if len(shown) > 1:
            best = np.maximum(*(self._weakest(shown, self.offsets * [facing, 1]) for facing in (1, -1)))
        return best.max(axis=-1)

    def _weakest(self, shown: Array, offsets: Array) -> Array:
        weakest, steps = shown[0], np.arange(GRID) - np.arange(GRID)[:, None]
        for part, offset, spread in zip(shown[1:], offsets[1:], self.spreads[1:], strict=True):
            # The cost of lying out of place is a sum over the two axes, so each is searched in turn.
            across, down = (np.maximum(np.abs(steps - offset[k]) / spread[k] - 1, 0) ** 2 / 4 for k in (0, 1))
            rows = (part.reshape(-1, GRID, 1, GRID) - across).max(axis=-1)
            placed = (rows[:, None] - down[:, :, None]).max(axis=2)
            weakest = np.minimum(weakest, placed.reshape(len(part), -1))
        return weakest


def strengths_of(odds: Array) -> Array:
    """(..., cells): a cell counts with those that adjoin it, so that a stray one is no part."""
    return (odds + odds @ AROUND.T) / 2


@dataclass(frozen=True, eq=False)
class BoxedRule:
    needs_grid = True

    parts: tuple[Detector, ...]
    arrangement: Arrangement
    slope: Array
    bias: Array

    def chances(self, signatures: Sequence[Signature], word_embeddings: WordEmbeddings = ()) -> Array:
        cells = cells_of(signatures)
        strengths = np.stack([strengths_of(part(cells)) for part in self.parts])
        return sigmoid(self.arrangement.fit(strengths) * self.slope + self.bias)


Rule = WholeRule | IndexedRule | BoxedRule


def rule_to_bytes(rule: Rule) -> bytes:
    if not isinstance(rule, BoxedRule):
        arrays = to_arrays(rule)
    else:
        arrays = {"parts": np.array(len(rule.parts)), "slope": rule.slope, "bias": rule.bias}
        for prefix, record in [("arrangement", rule.arrangement), *enumerate(rule.parts)]:
            arrays |= to_arrays(record, f"{prefix}.")
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def rule_from_bytes(data: bytes) -> Rule:
    with np.load(io.BytesIO(data)) as arrays:
        if "parts" not in arrays:
            return from_arrays(IndexedRule, arrays) if "sentence" in arrays else from_arrays(WholeRule, arrays)
        parts = tuple(from_arrays(Detector, arrays, f"{number}.") for number in range(arrays["parts"]))
        return BoxedRule(parts, from_arrays(Arrangement, arrays, "arrangement."), arrays["slope"], arrays["bias"])
