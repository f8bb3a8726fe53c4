import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from photod.config import FEATURE_SETS
from photod.features.backends import open_backend, prepare_backend
from photod.features.description import GRID
from photod.features.resize import squared
from tests.photos import photo


@pytest.fixture(scope="module", params=FEATURE_SETS)
def backend(request):
    return open_backend(request.param, None)


def sign(backend, image):
    return backend.sign(backend.describe(np.asarray(image)))


def test_the_int8_network_agrees_with_the_original():
    """reference.npz holds five output tokens a photo from the float32 `Dinov2Model` of `transformers`."""
    network = open_backend("network", None)
    with np.load(Path(__file__).with_name("reference.npz")) as reference:
        for name in reference:
            ours = network.tokens(np.asarray(photo(name).resize((168, 168), Image.BOX)))[[0, 1, 30, 79, 144]]
            theirs = reference[name].astype(float)
            errors = np.linalg.norm(ours - theirs, axis=1) / np.linalg.norm(theirs, axis=1)
            assert errors[0] < 0.12
            assert errors.mean() < 0.17


def test_preparing_a_ready_network_loads_nothing_heavy():
    prepare_backend("network", None)
    script = (
        "import sys; from photod.features.backends import prepare_backend; prepare_backend('network', None);"
        "print({'onnxruntime', 'onnx', 'huggingface_hub', 'cv2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_signature_fits_its_budget_and_repeats(backend):
    signature = sign(backend, photo("cat"))
    assert len(signature.summary_bytes()) + len(signature.grid_bytes()) <= 3600
    sign(backend, photo("rocket"))
    assert sign(backend, photo("cat")) == signature


def test_a_retake_is_nearer_than_another_scene_as_a_whole_and_by_cell(backend):
    first, again, other = (sign(backend, photo(name)) for name in ("motorcycle", "motorcycle again", "pagoda"))
    assert first.embedding @ again.embedding > first.embedding @ other.embedding + 0.4
    assert np.linalg.norm(first.grid - again.grid) < 0.7 * np.linalg.norm(first.grid - other.grid)


@settings(max_examples=12)
@given(st.integers(1, 900), st.integers(1, 900), st.sampled_from([(0, 1), (255, 256), (0, 256)]))
def test_any_picture_has_a_finite_description(backend, height, width, values):
    description = backend.describe(np.random.default_rng(0).integers(*values, (height, width, 3), np.uint8))
    assert all(np.isfinite(part).all() for part in vars(description).values())
    assert description.grid.shape[:2] == (GRID, GRID)
    assert np.linalg.norm(description.embedding) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("size", [(500, 375), (640, 480), (2000, 300)])
def test_the_quick_resize_is_close_to_averaging_areas(size):
    pixels = np.asarray(photo("astronaut").resize(size))
    exact = cv2.resize(pixels, (168, 168), interpolation=cv2.INTER_AREA)
    assert np.abs(squared(pixels, 168).astype(int) - exact).mean() < 1.2
