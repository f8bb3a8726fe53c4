"""16-bit grey TIFFs that Pillow alone reads wrongly or not at all."""

import numpy as np
import pytest
import tifffile

from photod.media.read import read_image, read_photo
from tests.photos import photo

GREY = np.asarray(photo("cat").convert("L").resize((120, 80)))
DEEP = GREY.astype(np.uint16) * 256 + 100

layouts = pytest.mark.parametrize(("order", "compression"), [("<", None), (">", None), ("<", "zlib"), (">", "zlib")])


@layouts
def test_white_is_zero_is_not_a_negative(tmp_path, order, compression):
    path = tmp_path / "scan.tif"
    tifffile.imwrite(path, 65535 - DEEP, photometric="miniswhite", byteorder=order, compression=compression)
    assert np.abs(read_photo(path).pixels[..., 0].astype(int) - GREY).max() <= 1
    assert np.array_equal(read_image(path), DEEP)


@layouts
def test_grey_with_alpha_keeps_both(tmp_path, order, compression):
    path, alpha = tmp_path / "logo.tif", np.full_like(DEEP, 65535)
    alpha[:, :40] = 0
    options = {"photometric": "minisblack", "extrasamples": ["unassalpha"], "byteorder": order}
    tifffile.imwrite(path, np.dstack([DEEP, alpha]), compression=compression, **options)
    metadata = read_photo(path).metadata
    assert (metadata.has_alpha, metadata.bit_depth) == (True, 16)
    assert np.array_equal(read_image(path), np.dstack([GREY, alpha >> 8]))
