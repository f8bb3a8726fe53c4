import io
import struct

import numpy as np
import pytest

from photod.errors import UnreadablePhoto
from photod.media.heif_items import ItemTable
from photod.media.read import read_image, read_photo
from tests.media.files import difference, encoded, profile_with_red_and_blue_swapped, written
from tests.photos import exif, photo

SIZE = (1000, 750)  # no whole number of tiles


def phone_file(name="cat", size=SIZE, **options):
    return encoded(photo(name).resize(size), "HEIF", **{"tile_size": 256, "thumbnails": [320], "quality": 60} | options)


@pytest.fixture(scope="module")
def cat():
    return phone_file()


def test_a_small_read_takes_the_thumbnail_and_a_large_one_the_picture(tmp_path, cat):
    path = written(tmp_path, cat, "a.heic")
    first, closer = read_photo(path), read_photo(path, 1000)
    assert first.metadata == closer.metadata
    assert (first.metadata.width, first.metadata.height) == SIZE
    assert first.pixels.shape == (240, 320, 3)
    assert np.abs(closer.pixels - np.asarray(read_image(path), int)).mean() < 1


def test_a_thumbnail_of_another_picture_is_not_believed(tmp_path, cat):
    def thumbnail_extent(data):
        (thumbnail,) = (item for item in ItemTable(io.BytesIO(data)).items.values() if b"thmb" in item.references)
        return thumbnail.extents[0]

    edited = phone_file("coffee")
    (at, room), (start, length) = thumbnail_extent(edited), thumbnail_extent(cat)
    assert length + 8 <= room
    filler = struct.pack(">I", room - length - 4) + b"\x4c\x01".ljust(room - length - 5, b"\xff") + b"\x80"
    stale = edited[:at] + cat[start : start + length] + filler + edited[at + room :]
    assert difference(read_photo(written(tmp_path, stale)).pixels, photo("coffee")) < 6


@pytest.mark.parametrize("orientation", [2, 5, 6])
@pytest.mark.parametrize("tile_size", [0, 128])
def test_crops_turns_mirrors_and_profiles_are_as_libheif_has_them(tmp_path, orientation, tile_size):
    tags, profile = exif(orientation=orientation).tobytes(), profile_with_red_and_blue_swapped()
    path = written(tmp_path, phone_file(size=(451, 301), tile_size=tile_size, exif=tags, icc_profile=profile))
    wanted = np.asarray(read_image(path), int)[..., ::-1]
    assert np.abs(read_photo(path, 1000).pixels - wanted).mean() < 1.5
    first = read_photo(path).pixels
    assert difference(first[..., ::-1], read_image(path)) < 6


@pytest.mark.parametrize("fault", ["cut", "cut, with no length declared", "zeros"])
def test_a_file_whose_thumbnail_survives_is_still_refused(tmp_path, cat, fault):
    table = ItemTable(io.BytesIO(cat))
    start, length = table.items[table.primary.references[b"dimg"][-1]].extents[0]
    middle, mdat = start + length // 2, cat.index(b"mdat")
    damaged = {
        "cut": cat[:middle],
        "cut, with no length declared": cat[: mdat - 4] + bytes(4) + cat[mdat:middle],
        "zeros": cat[:middle].ljust(start + length, b"\0") + cat[start + length :],
    }[fault]
    with pytest.raises(UnreadablePhoto, match="cut short"):
        read_photo(written(tmp_path, damaged))
