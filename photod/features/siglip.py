"""SigLIP 2, which embeds pictures and sentences so that a picture lies near the sentences that describe it."""

import numpy as np

from photod.features.description import Floats, Pixels
from photod.features.runtime import damaged, open_session
from photod.features.weights import SiglipFiles
from photod.features.word_embedding import STORED, word_embeddings_from

PATCH, CELLS = 16, 14
TOKENS, VOCABULARY = 64, 256_000
PADDING, END = 0, 1  # token ids
NAME_RATIO = 2  # of the ranks of a word without and with a capital, from which it is taken for a name


class PictureTower:
    def __init__(self, files: SiglipFiles) -> None:
        self._session = open_session(files.pictures)

    def embed(self, pixels: Pixels) -> Floats:
        """(768,), of unit length."""
        from photod.features.resize import squared  # imports OpenCV, which a search does not need

        patches = squared(pixels, CELLS * PATCH).reshape(CELLS, PATCH, CELLS, PATCH * 3).swapaxes(1, 2)
        return _unit(self._session.run(None, {"patches": patches.reshape(1, CELLS**2, -1).astype(np.float32)})[0])


class TextTower:
    def __init__(self, files: SiglipFiles) -> None:
        from sentencepiece import SentencePieceProcessor

        self._session = open_session(files.text)
        try:
            self._tokenizer = SentencePieceProcessor(model_proto=files.tokenizer.read_bytes())
        except RuntimeError as error:
            raise damaged(files.tokenizer) from error
        try:
            self._table = np.memmap(files.tokens, STORED, "r", shape=VOCABULARY)
        except ValueError as error:
            raise damaged(files.tokens) from error

    def embed(self, sentence: str) -> Floats:
        """(768,), of unit length. The model reads the first 63 tokens, some 50 words."""
        ids = [*self._ids(" ".join(sentence.lower().split()))[: TOKENS - 1], END]  # it was trained on lower case
        tokens = word_embeddings_from([self._table[ids + [PADDING] * (TOKENS - len(ids))].tobytes()])
        return _unit(self._session.run(None, {"tokens": tokens[None]})[0])

    def is_name(self, word: str) -> bool:
        """Whether the word is nearly always written with a capital, as Lisbon is and park is not.

        The vocabulary tells: common spellings take fewer tokens, and tokens are numbered from the commonest.
        """
        capital, small = self._ids(f" {word.title()}"), self._ids(f" {word.lower()}")
        return (len(capital), NAME_RATIO * max(capital)) < (len(small), max(small))

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text.encode(errors="ignore"))


def _unit(vector: Floats) -> Floats:
    return vector.ravel() / np.linalg.norm(vector)
