import numpy as np
import pytest
from scipy.fft import dctn

from photod.features.classic import SIDE, blocks, colour, texture
from photod.features.description import GRID

ROWS, COLUMNS = np.mgrid[:SIDE, :SIDE]
NOISE = np.random.default_rng(0).random((SIDE, SIDE), np.float32)


def stripes(along):
    return (0.5 + 0.4 * np.sin(along * np.pi / 2 + 0.3)).astype(np.float32)


def test_colour_moments_are_each_blocks_mean_and_deviation():
    cells = NOISE.reshape(GRID, 8, GRID, 8)
    np.testing.assert_allclose(blocks.moments(NOISE[None]), [cells.mean((1, 3)), cells.std((1, 3))], atol=1e-5)


def test_coherence_tells_one_patch_of_colour_from_the_same_colour_scattered():
    patch, scattered = (ROWS < 48) & (COLUMNS < 48), (ROWS % 2 == 0) & (COLUMNS % 2 == 0)
    assert (blocks.histogram(patch * 1, 2) == blocks.histogram(scattered * 1, 2)).all()
    assert blocks.coherence(patch * 1, 2, least=50)[2:].tolist() == [0, 0.5]
    assert blocks.coherence(scattered * 1, 2, least=50)[2:].tolist() == [0.5, 0]


@pytest.mark.parametrize(("bright", "eighth"), [(COLUMNS > 44, 0), (ROWS > 44, 2), (COLUMNS < 44, 4), (ROWS < 44, 6)])
def test_an_edge_points_from_dark_to_light(bright, eighth):
    directions, _ = texture.edge_directions(bright.astype(np.float32))
    assert np.flatnonzero(texture.edge_histograms(directions).sum(axis=(1, 2))).tolist() == [eighth]


def test_dct_coefficients_agree_with_scipy():
    expected = dctn(NOISE[8:16, 16:24], norm="ortho").ravel()[texture.LOW_FREQUENCIES]
    np.testing.assert_allclose(texture.dct_coefficients(NOISE)[:, 1, 2], expected, atol=1e-5)


def test_msar_predicts_stripes_from_neighbours_along_them_and_cannot_predict_noise():
    across, down, *_, error = texture.msar(np.tile(NOISE[0], (SIDE, 1)))[:5, 5, 5]
    assert down == pytest.approx(0.5, abs=0.02)
    assert abs(across) < 0.02
    assert error < 0.25 * texture.msar(NOISE)[4, 5, 5]


def test_gabor_energy_follows_the_direction_of_stripes():
    assert [texture.gabor(stripes(along))[:4, 5, 5].argmax() for along in (COLUMNS, ROWS)] == [0, 2]


@pytest.mark.parametrize(
    ("rgb", "roughness", "filters"),
    [((110, 160, 230), 0, [0]), ((110, 160, 230), 0.1, []), ((50, 120, 40), 0.1, [3, 4]), ((200, 160, 140), 0, [5, 6])],
)
def test_sky_vegetation_and_skin_pass_their_own_filters(rgb, roughness, filters):
    passed = colour.material_filters(np.full((1, 1, 3), rgb, np.uint8), np.full((1, 1), roughness))
    assert np.flatnonzero(passed).tolist() == filters


def test_a_row_of_strokes_looks_like_text_and_one_pole_does_not():
    rows, columns = np.mgrid[: 2 * SIDE, : 2 * SIDE]
    line, pole = (abs(rows - 88) < 5) & (columns % 5 < 2), abs(columns - 88) < 2
    assert texture.text_strokes(1 - line.astype(np.float32))[2, 5].min() > 0.5
    assert not texture.text_strokes(1 - pole.astype(np.float32))[2].any()
