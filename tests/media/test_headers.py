import pytest

from photod.media.read import read_metadata, read_photo
from tests.media.files import dng, shot, with_segment, written
from tests.photos import photo
from tests.videos import film


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "AVIF", "PNG", "WEBP", "TIFF", "RAW"])
def test_the_headers_say_what_a_full_read_says(tmp_path, kind):
    path = written(tmp_path, dng(photo("coffee"), orientation=6) if kind == "RAW" else shot(kind, orientation=6))
    assert read_metadata(path).taken_at == "2024-05-01T09:00:00"
    assert read_metadata(path) == read_photo(path).metadata


def test_a_videos_headers(tmp_path):
    path = film(tmp_path / "clip.mp4", creation_time="2024-06-10T12:00:00Z", location="+48.85+002.35/")
    assert read_metadata(path) == read_photo(path).metadata


def test_a_jpeg_with_long_headers_and_no_end_is_still_dated(tmp_path):
    data = shot("JPEG")
    for _ in range(4):
        data = with_segment(data, 0xE5, bytes(60_000))
    assert read_metadata(written(tmp_path, data[:-5000])).taken_at == "2024-05-01T09:00:00"


def test_a_png_may_keep_its_exif_after_its_pixels(tmp_path):
    data = shot("PNG")
    start = data.index(b"eXIf") - 4
    end = start + 12 + int.from_bytes(data[start : start + 4])
    moved = data[:start] + data[end:-12] + data[start:end] + data[-12:]
    assert read_metadata(written(tmp_path, moved)).camera == "iPhone 7"
