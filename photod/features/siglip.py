"""SigLIP 2, which embeds pictures and sentences so that a picture lies near the sentences that describe it."""

import numpy as np

from photod.features.description import Floats, Pixels
from photod.features.runtime import damaged, open_session
from photod.features.weights import SiglipFiles
from photod.features.word_embedding import STORED, word_embeddings_from

PATCH, CELLS = 16, 14
TOKENS, VOCABULARY = 64, 256_000
PADDING, END = 0, 1  # token ids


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
        text = " ".join(sentence.lower().split()).encode(errors="ignore")  # it was trained on lower case
        ids = [*self._tokenizer.encode(text)[: TOKENS - 1], END]
        tokens = word_embeddings_from([self._table[ids + [PADDING] * (TOKENS - len(ids))].tobytes()])
        return _unit(self._session.run(None, {"tokens": tokens[None]})[0])


def _unit(vector: Floats) -> Floats:
    return vector.ravel() / np.linalg.norm(vector)
