"""One exported file's EXIF, XMP, colours and attachments."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from photod.actions import xmp_writer
from photod.actions.exif_writer import with_date_and_position
from photod.actions.export_facts import ExportFacts
from photod.actions.upright import upright_copy
from photod.catalog.pictures import Picture
from photod.media.exif import Exif
from photod.media.read import read_photo
from photod.media.segments import Segments
from tests.media.files import encoded, multi_picture, written
from tests.photos import exif, photo
from tests.videos import film

DATE = "2016-03-05T10:11:12.5+02:00"


def exported(folder, data, rotation=0, **properties):
    path = written(folder, data)
    picture = Picture(1, "", read_photo(path).metadata, None, rotation, rotation)
    copy = upright_copy(
        path, data, picture, ExportFacts(DATE, (1.5, -2.25), {"dc:subject": ["sea"], **properties}, True)
    )
    return copy, read_photo(written(folder, copy.data, "out.jpg"))


@given(st.datetimes().filter(lambda time: time.year > 1900), st.floats(1, 89), st.floats(-179, -1), st.booleans())
def test_a_date_and_a_position_read_back_and_the_other_tags_stay(time, lat, lon, had_them):
    own = exif("2000:01:01 00:10:00", "X100", 6, (3, 4)) if had_them else exif(camera="X100", orientation=6)
    found = Exif.from_block(with_date_and_position(own.tobytes()[6:], time.isoformat(), (lat, lon)))
    assert (found.taken_at, found.text(0x0110), found.orientation) == (time.isoformat(), "X100", 6)
    assert found.position == pytest.approx((lat, lon), abs=1e-6)


@pytest.mark.parametrize("padding", [0, 65_400], ids=["plain", "EXIF that fills its segment"])
def test_a_jpeg_with_a_maker_note_and_a_trailer_takes_everything_inside(tmp_path, padding):
    tags = exif("2000:01:01 00:10:00", "X100")
    tags.get_ifd(0x8769)[0x927C] = b"maker's own"
    data = encoded(photo("cat"), exif=tags.tobytes() + bytes(padding)) + b"a preview"
    copy, read = exported(tmp_path, data)
    assert (copy.sidecar, read.metadata.taken_at, read.metadata.lon, read.metadata.keywords) == (
        None,
        DATE,
        -2.25,
        ("sea",),
    )
    assert b"maker's own" in copy.data
    assert copy.data.endswith(data[-5000:])


def test_xmp_too_long_for_a_jpeg_goes_beside_it_and_the_tags_inside(tmp_path):
    copy, read = exported(tmp_path, encoded(photo("cat")), **{"dc:description": "long " * 20_000})
    assert read.metadata.keywords == ("sea",)
    assert copy.sidecar.count(b"long ") == 20_000


def test_a_turned_jpeg_keeps_its_gain_map_and_its_clip_goes_beside_it(tmp_path):
    mark = xmp_writer.EMPTY.replace(b"<rdf:RDF", b'<rdf:RDF xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/"')
    gain_map, clip = photo("coffee").convert("L"), film(tmp_path / "clip.mp4").read_bytes()
    data = multi_picture(encoded(photo("coffee"), xmp=mark), encoded(gain_map, xmp=mark), 0) + clip
    copy, read = exported(tmp_path, data, rotation=90)
    _, second = Segments(copy.data).pictures()
    turned = copy.data[second.start : second.end]
    assert np.abs(np.asarray(Image.open(io.BytesIO(turned)), int) - np.rot90(gain_map, -1)).mean() < 6
    assert b"hdr-gain-map" in turned
    assert b'Length="%d"' % len(turned) in copy.data
    assert (read.metadata.has_layers, read.metadata.keywords, copy.clip) == (True, ("sea",), clip)


@pytest.mark.parametrize(
    ("primaries", "transfer", "stored", "shown"),
    [(12, 13, (184, 73, 70), (200, 60, 66)), (9, 16, (97, 97, 97), (97, 97, 97)), (9, 16, (148,) * 3, (244,) * 3)],
    ids=["Display P3", "PQ, an eighth of white", "PQ white"],
)
def test_colours_that_only_code_points_describe_are_converted(tmp_path, primaries, transfer, stored, shown):
    points = {"color_primaries": primaries, "transfer_characteristics": transfer, "matrix_coefficients": 6}
    data = encoded(Image.new("RGB", (64, 64), stored), "HEIF", save_nclx_profile=True, full_range_flag=1, **points)
    copy, _ = exported(tmp_path, data)
    assert Image.open(io.BytesIO(copy.data)).getpixel((9, 9)) == pytest.approx(shown, abs=5)


def test_a_heic_keeps_its_profile_and_its_cameras_tags(tmp_path):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    tags = exif(camera="iPhone 7")
    tags.get_ifd(0x8769)[0xA434] = "back camera"
    copy, _ = exported(tmp_path, encoded(photo("cat"), "HEIF", icc_profile=profile, exif=tags.tobytes()))
    image = Image.open(io.BytesIO(copy.data))
    assert (image.info["icc_profile"], image.getexif().get_ifd(0x8769)[0xA434]) == (profile, "back camera")
