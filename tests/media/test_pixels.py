import hashlib
import subprocess
import sys

import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from photod.media.digest import sha256_of
from photod.media.read import read_image, read_photo
from tests.media.files import difference, dng, encoded, multi_picture, profile_with_red_and_blue_swapped, shot, written
from tests.photos import photo

KINDS = ["JPEG", "HEIF", "AVIF", "PNG", "WEBP", "TIFF"]
PREVIEW = 0x010002


def resembles(pixels, image):
    """Apart from brightness, which developing a RAW file chooses anew."""
    return np.corrcoef(pixels.ravel(), np.asarray(image).ravel())[0, 1] > 0.95


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_is_read_by_content_whatever_its_name(tmp_path, kind):
    path = written(tmp_path, shot(kind), "wrong.NEF")
    read = read_photo(path)
    assert read.metadata.format == kind
    assert (read.metadata.taken_at, read.metadata.lat, read.metadata.lon) == ("2024-05-01T09:00:00", -33.5, 151.25)
    assert read.sha256 == sha256_of(path) == hashlib.sha256(path.read_bytes()).hexdigest()
    assert read.pixels.dtype == np.uint8
    assert difference(read.pixels, photo("cat")) < 5


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_exactly_once(tmp_path, kind, orientation):
    stored = photo("cat").resize((120, 80))
    path = written(tmp_path, shot(kind, stored, orientation))
    stored.getexif()[0x0112] = orientation
    shown = ImageOps.exif_transpose(stored)
    read, whole = read_photo(path), read_image(path)
    assert (read.metadata.width, read.metadata.height) == read.pixels.shape[1::-1] == whole.size == shown.size
    assert (read.metadata.orientation or 1) == orientation
    assert difference(read.pixels, shown) < 7
    assert difference(np.asarray(ImageOps.exif_transpose(whole).convert("RGB")), shown) < 7


@pytest.mark.parametrize("kind", ["JPEG", "TIFF"])
@pytest.mark.parametrize("size", [(4000, 3000), (3264, 2448), (641, 400), (1280, 960), (300, 200), (9000, 2), (1, 1)])
@pytest.mark.parametrize("side", [448, 2048])
def test_pixels_reach_the_side_asked_for_and_little_more(tmp_path, kind, size, side):
    pixels = read_photo(written(tmp_path, encoded(Image.new("RGB", size, "teal"), kind)), side).pixels
    least = 392 if (kind, side) == ("JPEG", 448) else side
    assert min(least, max(size)) <= max(pixels.shape[:2]) <= min(side * 10 // 7, max(size))


@pytest.mark.parametrize("subsampling", [0, 1, 2])
def test_a_progressive_jpeg_gives_the_same_pixels_as_a_baseline_one(tmp_path, subsampling):
    files = [encoded(photo("astronaut"), progressive=flag, subsampling=subsampling) for flag in (False, True)]
    baseline, progressive = (read_photo(written(tmp_path, data), side=64).pixels for data in files)
    assert np.array_equal(baseline, progressive)


@pytest.mark.parametrize(
    ("mode", "kind"), [("CMYK", "JPEG"), ("L", "JPEG"), ("P", "PNG"), ("LA", "PNG"), ("CMYK", "TIFF"), ("P", "GIF")]
)
def test_other_colour_modes_become_rgb(tmp_path, mode, kind):
    image = photo("cat").convert(mode)
    assert difference(read_photo(written(tmp_path, encoded(image, kind))).pixels, image) < 4


@pytest.mark.parametrize(("kind", "dtype", "white"), [("PNG", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "f4", 1)])
def test_deep_grey_is_scaled_not_clipped(tmp_path, kind, dtype, white):
    grey = photo("cat").convert("L")
    deep = Image.fromarray((np.asarray(grey) / 255 * white).astype(dtype))
    read = read_photo(written(tmp_path, encoded(deep, kind)))
    assert read.metadata.bit_depth == 8 * np.dtype(dtype).itemsize
    assert difference(read.pixels, grey) < 1


@pytest.mark.parametrize("ink", ["black", "white", "grey"])
def test_logos_that_differ_only_in_alpha_look_different(tmp_path, ink):
    def logo(box):
        image, alpha = Image.new("RGB", (90, 90), ink), Image.new("L", (90, 90))
        alpha.paste(255, box)
        image.putalpha(alpha)
        return read_photo(written(tmp_path, encoded(image, "PNG")))

    left, opaque = logo((0, 0, 45, 90)), logo((0, 0, 90, 90))
    assert (left.metadata.has_alpha, opaque.metadata.has_alpha) == (True, False)
    assert np.abs(left.pixels.astype(int) - opaque.pixels).max() > 20


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_colour_profile_is_applied_for_analysis_and_kept_for_export(tmp_path, kind):
    profile = profile_with_red_and_blue_swapped()
    swapped = Image.merge("RGB", photo("cat").split()[::-1])
    path = written(tmp_path, encoded(swapped, kind, icc_profile=profile, quality=98, subsampling=0))
    assert difference(read_photo(path).pixels, photo("cat")) < 1.5
    assert read_image(path).info["icc_profile"] == profile


def test_a_damaged_profile_is_ignored(tmp_path):
    path = written(tmp_path, encoded(photo("cat"), icc_profile=b"nonsense" * 30))
    assert difference(read_photo(path).pixels, photo("cat")) < 4


def test_a_preview_serves_only_a_distant_look_at_an_untouched_picture(tmp_path):
    def shows(data, side=448):
        pixels = read_photo(written(tmp_path, data), side).pixels
        return min(["cat", "coffee"], key=lambda name: difference(pixels, photo(name)))

    primary, preview = encoded(photo("cat").resize((1800, 1200))), encoded(photo("coffee").resize((900, 600)))
    untouched = multi_picture(primary, preview, PREVIEW)
    assert shows(untouched) == "coffee"
    assert shows(untouched, side=800) == "cat"
    assert shows(untouched.replace(primary[2:], encoded(photo("cat").resize((1800, 1200)), quality=60)[2:])) == "cat"
    assert shows(multi_picture(primary, encoded(photo("coffee").resize((900, 506))), PREVIEW)) == "cat"


def test_a_raw_file_is_developed_and_not_taken_for_its_thumbnail(tmp_path):
    path = written(tmp_path, dng(photo("coffee"), orientation=6), "misnamed.tif")
    read = read_photo(path)
    assert (read.metadata.format, read.metadata.camera, read.metadata.bit_depth) == ("RAW", "Acme One", 16)
    assert read.metadata.taken_at == "2024-05-01T09:00:00"
    assert (read.metadata.width, read.metadata.height) == read_image(path).size == (400, 600)
    assert resembles(read.pixels, photo("coffee").rotate(-90, expand=True))


def test_a_raw_preview_is_used_unless_it_is_a_crop(tmp_path):
    preview = photo("cat").resize((600, 400))
    whole = read_photo(written(tmp_path, dng(photo("coffee"), preview, orientation=8), "a.dng"))
    cropped = read_photo(written(tmp_path, dng(photo("coffee"), preview.resize((600, 600))), "b.dng"))
    assert difference(whole.pixels, preview.rotate(90, expand=True)) < 5
    assert resembles(cropped.pixels, photo("coffee"))


def test_reading_a_jpeg_loads_no_other_decoder(tmp_path):
    script = "import sys, pathlib, photod.media.read as r; r.read_photo(pathlib.Path(sys.argv[1])); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, written(tmp_path, shot("JPEG"))], text=True).split()
    assert "simplejpeg" in loaded
    assert not {"rawpy", "pillow_heif"} & set(loaded)


@pytest.mark.parametrize("layout", ["rgb", "deep", "grey", "bilevel", "planar"])
def test_an_uncompressed_scan_reads_the_same_in_any_number_of_strips(tmp_path, layout):
    rgb = np.asarray(photo("cat"))
    samples = {
        "rgb": rgb,
        "deep": rgb.astype(np.uint16) * 257,
        "grey": rgb[..., 1],
        "bilevel": rgb[..., 1] > 100,
        "planar": rgb.transpose(2, 0, 1),
    }[layout]
    for rows in (1, 7, len(rgb)):
        photometric = "rgb" if samples.ndim == 3 else "minisblack"
        tifffile.imwrite(tmp_path / f"{rows}.tif", samples, rowsperstrip=rows, photometric=photometric)
    first, *others = (read_photo(path).pixels for path in tmp_path.iterdir())
    assert len(others) == 2 and all(np.array_equal(first, other) for other in others)
