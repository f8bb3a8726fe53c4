import hashlib
import struct
import tracemalloc
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photod.errors import UnreadablePhoto
from photod.media.colour import from_hdr, hlg_light, pq_light
from photod.media.read import read_image, read_photo
from tests.media.files import difference, shot, written
from tests.photos import photo
from tests.videos import CODECS, film

NOON = "2024-06-10T12:00:00Z"
ANY_KEY = {"movflags": "use_metadata_tags"}
INDEX_FIRST = {"movflags": "faststart"}


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    return {suffix: film(folder / f"clip{suffix}", "rocket", "cat", "coffee", "flower") for suffix in CODECS}


def box(kind, body):
    return struct.pack(">I4s", 8 + len(body), kind) + body


@pytest.mark.parametrize("suffix", CODECS)
def test_every_container_gives_its_length_and_the_frame_a_third_of_the_way_in(clips, suffix):
    video = read_photo(clips[suffix])
    assert video.sha256 == hashlib.sha256(clips[suffix].read_bytes()).hexdigest()
    assert (video.metadata.width, video.metadata.height) == (320, 240)
    assert video.metadata.duration == pytest.approx(1.2, abs=0.15)
    assert video.metadata.taken_at is None
    assert difference(video.pixels, photo("cat")) < 6


def test_a_blank_moment_is_passed_over(tmp_path):
    black = Image.new("RGB", (8, 8))
    assert difference(read_photo(film(tmp_path / "fade.mp4", black, "cat")).pixels, photo("cat")) < 6


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_phone_held_any_way_gives_an_upright_frame(tmp_path, rotation):
    path = film(tmp_path / "clip.mov", photo("cat").rotate(-rotation, expand=True), rotation=rotation)
    video = read_photo(path)
    assert (video.metadata.width, video.metadata.height) == ((320, 240) if rotation == 180 else (240, 320))
    assert read_image(path).size == (video.metadata.width, video.metadata.height)
    assert difference(video.pixels, photo("cat")) < 6


@pytest.mark.parametrize(("curve", "grey_card", "white_page"), [(hlg_light, 0.38, 0.75), (pq_light, 0.38, 0.58)])
def test_the_reference_levels_of_hdr_look_as_in_a_photo(curve, grey_card, white_page):
    signal = np.rint(np.full((1, 3, 3), [[grey_card], [white_page], [1]]) * 255).astype(np.uint8)
    grey, white, glare = from_hdr(signal, curve)[0, :, 1]
    assert 95 < grey < 120 and 235 < white < glare == 255


def test_oblong_pixels_are_stretched(tmp_path):
    video = read_photo(film(tmp_path / "clip.mts", stretch=Fraction(4, 3)))
    assert (video.metadata.width, video.metadata.height) == (427, 240) == video.pixels.shape[1::-1]


@pytest.mark.parametrize(
    ("tags", "taken_at"),
    [
        ({}, NOON),
        ({"com.apple.quicktime.creationdate": "2024-06-09T08:00:00-0600"}, "2024-06-09T08:00:00-06:00"),
        ({"com.samsung.android.utc_offset": "+0530"}, "2024-06-10T17:30:00+05:30"),
        ({"com.android.manufacturer": "Google", "com.android.model": "Pixel 8"}, NOON),
        ({"comment": "NIKON DIGITAL CAMERA D5100"}, "2024-06-10T12:00:00"),
        ({"date": "2019"}, NOON),
    ],
)
def test_a_date_is_local_or_marked_as_utc(tmp_path, tags, taken_at):
    path = film(tmp_path / "clip.mp4", seconds=0.1, options=ANY_KEY, creation_time=NOON, **tags)
    assert read_photo(path).metadata.taken_at == taken_at


@pytest.mark.parametrize(
    ("extra", "taken_at", "camera"),
    [
        (box(b"udta", box(b"CNTH", box(b"CNDA", shot("JPEG")))), "2024-05-01T09:00:00", "iPhone 7"),
        (box(b"udta", box(b"FIRM", b"HD9.01")), "2024-06-10T12:00:00", None),
        (
            box(
                b"uuid", b'<CreationDate value="2024-06-10T14:00:00+02:00"/><Device manufacturer="Sony" modelName="A"/>'
            ),
            "2024-06-10T14:00:00+02:00",
            "Sony A",
        ),
    ],
    ids=["Canon", "GoPro", "Sony"],
)
def test_a_makers_own_box_gives_the_local_time(tmp_path, extra, taken_at, camera):
    data = film(tmp_path / "clip.mp4", seconds=0.1, creation_time=NOON).read_bytes()
    metadata = read_photo(written(tmp_path, data + extra, "clip.mp4")).metadata
    assert (metadata.taken_at, metadata.camera) == (taken_at, camera)


def test_a_camcorders_date_is_read_across_packets(tmp_path):
    data = film(tmp_path / "clip.mts", options={"mpegts_m2ts_mode": "1"}).read_bytes()
    records = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66 4d44504d 03 1844201904 1924220000 03 e001030000")
    payload = records.rjust(204, b"\xff").ljust(368, b"\xff")
    padding = b"".join(bytes(4) + b"G\x1f\xff\x10" + half for half in (payload[:184], payload[184:]))
    metadata = read_photo(written(tmp_path, data[:768] + padding + data[768:], "00001.MTS")).metadata
    assert (metadata.taken_at, metadata.camera) == ("2019-04-24T22:00:00", "Panasonic")


@pytest.mark.parametrize(
    ("text", "place"),
    [("+48.8500-002.3500+012.0/", (48.85, -2.35)), ("-3330+15115/", (-33.5, 151.25)), ("+00.0+000.0/", (None, None))],
)
def test_places(tmp_path, text, place):
    metadata = read_photo(film(tmp_path / "clip.mkv", seconds=0.1, location=text)).metadata
    assert (metadata.lat, metadata.lon) == place


def test_a_live_recording_that_declares_no_length_is_measured(tmp_path):
    video = read_photo(film(tmp_path / "screen.webm", options={"live": "1"}))
    assert video.metadata.duration == pytest.approx(1.2, abs=0.1)


@pytest.mark.parametrize("suffix", CODECS)
@pytest.mark.parametrize("share", [0.3, 0.9])
def test_a_video_that_is_cut_short_is_refused(clips, tmp_path, suffix, share):
    data = clips[suffix].read_bytes()
    with pytest.raises(UnreadablePhoto, match="cut short"):
        read_photo(written(tmp_path, data[: int(len(data) * share) | 1], f"clip{suffix}"))


def test_a_download_whose_end_is_still_zeros_is_refused(tmp_path):
    data = film(tmp_path / "whole.mp4", options=INDEX_FIRST).read_bytes()
    with pytest.raises(UnreadablePhoto, match="cut short"):
        read_photo(written(tmp_path, data[: len(data) * 9 // 10].ljust(len(data), b"\0"), "clip.mp4"))


@pytest.mark.parametrize("text", ["ffconcat version 1.0\nfile {}\n", "#EXTM3U\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"])
def test_a_playlist_is_not_followed(tmp_path, text):
    film(tmp_path / "other.mts", seconds=0.1)
    with pytest.raises(UnreadablePhoto, match="not an image"):
        read_photo(written(tmp_path, text.format("other.mts").encode(), "clip.mp4"))


def test_a_large_video_is_streamed(clips, tmp_path):
    path = written(tmp_path, clips[".mp4"].read_bytes() + box(b"free", bytes(40 * 2**20)), "long.mp4")
    read_photo(clips[".mp4"])
    tracemalloc.start()
    try:
        assert read_photo(path).metadata.duration
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


@given(st.sampled_from(sorted(CODECS)), st.floats(0, 1), st.binary(min_size=1, max_size=16))
def test_a_damaged_video_is_read_or_refused(clips, suffix, where, junk):
    data = bytearray(clips[suffix].read_bytes())
    at = int(where**4 * (len(data) - len(junk)))
    data[at : at + len(junk)] = junk
    with suppress(UnreadablePhoto):
        video = read_photo(written(clips[suffix].parent, data, "damaged.mp4"))
        assert video.metadata.duration >= 0 and video.pixels.ndim == 3
