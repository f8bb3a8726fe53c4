"""The preview in these files is tinted at the bottom, which shows whether it was used."""

from contextlib import suppress

import numpy as np
import piexif
import pytest
from PIL import Image

from photod.errors import UnreadablePhoto
from photod.media.read import read_photo
from tests.media.files import encoded, with_segment, written
from tests.photos import photo

END = b"\xff\xd9"
PICTURE = photo("motorcycle").resize((3200, 2400))


def phone_file(preview=PICTURE, software="HDR+", quality=80, **options):
    small = preview.resize((400, 300), Image.Resampling.BOX)
    small.paste((255, 0, 255), (0, 280, 400, 300))
    tags = {
        "0th": {piexif.ImageIFD.Model: "Pixel 6", piexif.ImageIFD.Software: software},
        "Exif": {piexif.ExifIFD.ExifVersion: b"0232"},
        "1st": {},
        "thumbnail": encoded(small, quality=quality),
    }
    without_jfif = b"\xff\xd8" + encoded(PICTURE, quality=90, **options)[20:]
    return with_segment(without_jfif, 0xE1, piexif.dump(tags))


def uses_preview(folder, data, side=448):
    return np.abs(read_photo(written(folder, data), side).pixels[-1] - np.array([255, 0, 255])).mean() < 20


@pytest.fixture(scope="module", params=[{}, {"restart_marker_rows": 1}], ids=["plain", "restart markers"])
def whole(request):
    return phone_file(**request.param)


def test_a_cameras_large_thumbnail_serves_a_small_read_only(tmp_path, whole):
    assert uses_preview(tmp_path, whole)
    assert uses_preview(tmp_path, whole + b"a maker's trailer")
    assert not uses_preview(tmp_path, whole, side=700)


@pytest.mark.parametrize(
    "options",
    [
        {"preview": photo("coffee")},
        {"preview": PICTURE.crop((32, 24, 3168, 2376))},
        {"software": "Snapseed"},
        {"quality": 30},
        {"progressive": True},
    ],
    ids=["another picture", "before lens correction", "edited", "coarse", "saved again"],
)
def test_a_thumbnail_in_doubt_is_passed_over(tmp_path, options):
    assert not uses_preview(tmp_path, phone_file(**options))


@pytest.mark.parametrize("ending", [b"", END], ids=["bare", "given an end marker"])
@pytest.mark.parametrize("share", [0.5, 0.7, 0.95])
def test_a_thumbnail_does_not_hide_a_cut(tmp_path, whole, ending, share):
    with pytest.raises(UnreadablePhoto, match="cut short"):
        read_photo(written(tmp_path, whole[: int(share * len(whole))] + ending))


@pytest.mark.parametrize("sector", [bytes(512), bytes(range(255, -1, -1)) * 2], ids=["zeros", "another file's"])
def test_a_thumbnail_does_not_hide_a_lost_sector(tmp_path, whole, sector):
    middle = len(whole) // 2
    with suppress(UnreadablePhoto):
        assert not uses_preview(tmp_path, whole[:middle] + sector + whole[middle + 512 :])
