import pickle

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from photod.features.description import GRID
from photod.features.signature import CHANNELS, POOLED_STEPS, Signature, embeddings_from, features_from


def made(seed, scale=1.0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=384) * scale, rng.uniform(-5, 5, 100), rng.normal(3, 1, (GRID, GRID, CHANNELS)) * scale


@given(st.integers(0, 10_000), st.floats(0.1, 100))
def test_quantising_loses_no_more_than_half_a_step(seed, scale):
    embedding, pooled, grid = made(seed, scale)
    signature = Signature.of(embedding, pooled, grid)
    assert signature.embedding @ embedding / np.linalg.norm(embedding) > 0.9998
    assert abs(np.linalg.norm(signature.embedding) - 1) < 1e-5
    assert np.abs(signature.pooled - pooled).max() <= 0.51 / POOLED_STEPS
    assert (np.abs(signature.grid - grid) <= np.ptp(grid, axis=(0, 1)) / 29).all()


@given(st.lists(st.integers(0, 10_000), min_size=1, max_size=5))
def test_decoding_in_bulk_gives_exactly_what_decoding_one_does(seeds):
    signatures = [Signature.of(*made(seed)) for seed in seeds]
    summaries = [signature.summary_bytes() for signature in signatures]
    assert (embeddings_from(summaries) == [each.embedding for each in signatures]).all()
    assert (features_from(summaries) == [np.r_[each.embedding, each.pooled] for each in signatures]).all()


def test_a_signature_survives_the_catalog_and_the_trip_from_a_worker():
    signature = Signature.of(*made(0))
    assert Signature.from_bytes(signature.summary_bytes(), signature.grid_bytes()) == signature
    assert pickle.loads(pickle.dumps(signature)) == signature


def test_a_flat_picture_and_an_empty_catalog_decode():
    flat = Signature.of(np.zeros(384), np.zeros(100), np.full((GRID, GRID, CHANNELS), 2.0))
    assert not flat.embedding.any()
    assert (flat.grid == 2).all()
    assert len(embeddings_from([])) == 0
