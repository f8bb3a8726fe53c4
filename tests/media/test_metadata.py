import io
import struct

import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base
from PIL.TiffImagePlugin import IFDRational

from photod.errors import UnreadablePhoto
from photod.media.raw import container_exif
from photod.media.read import read_photo
from photod.media.xmp import read_sidecar
from tests.media.files import SHOT, XMP, encoded, iptc, multi_picture, with_segment, written
from tests.photos import exif, photo

SMALL = photo("cat").resize((60, 40))


@pytest.fixture
def described(tmp_path):
    return lambda data: read_photo(written(tmp_path, data)).metadata


def tagged(main=None, shot=None, gps=None, as_camera=False):
    tags = Image.Exif()
    tags.update({Base[name]: value for name, value in (main or {}).items()})
    tags.get_ifd(IFD.Exif).update({Base[name]: value for name, value in (shot or {}).items()})
    if gps:
        tags.get_ifd(IFD.GPSInfo).update(gps)
    return with_segment(encoded(SMALL), 0xE1, tags.tobytes()) if as_camera else encoded(SMALL, exif=tags)


@pytest.mark.parametrize(
    ("date", "wanted"),
    [
        ("2024:05:01 09:00:00", "2024-05-01T09:00:00.25+02:00"),
        ("2024/ 5/ 1  9:00:00\0junk", "2024-05-01T09:00:00.25+02:00"),
        ("2024:05:01 24:10:00", "2024-05-01T00:10:00.25+02:00"),
        ("0000:00:00 00:00:00", None),
        ("    :  :     :  :  ", None),
        ("2024:02:31 09:00:00", None),
    ],
)
def test_capture_times_as_cameras_write_them(described, date, wanted):
    shot = {"DateTimeOriginal": date, "SubsecTimeOriginal": "25 ", "OffsetTimeOriginal": "+02:00"}
    assert described(tagged({"DateTime": "2025:01:01 00:00:00"}, shot)).taken_at == wanted


@pytest.mark.parametrize(
    ("angle", "wanted"),
    [((10, 30, IFDRational(0, 0)), -10.5), ((0, 0, 0), None), ((IFDRational(0, 0),) * 3, None), ((200, 0, 0), None)],
)
def test_a_position_needs_a_real_fix(described, angle, wanted):
    metadata = described(tagged(gps={1: "S", 2: angle, 3: "W", 4: angle}))
    assert (metadata.lat, metadata.lon) == (wanted, wanted)


@pytest.mark.parametrize(
    ("make", "model", "version", "orientation", "name", "trusted"),
    [
        ("Apple", "iPhone 7", b"0221", 1, "Apple iPhone 7", True),
        ("NIKON CORPORATION", "NIKON D300 ", b"0221", 1, "NIKON D300", True),
        ("OLYMPUS IMAGING CORP.  ", "E-M5", b"0230", 1, "OLYMPUS E-M5", True),
        ("OLYMPUS OPTICAL CO.,LTD", "C4040Z\0x", b"0210", 1, "OLYMPUS C4040Z", False),
        ("OLYMPUS OPTICAL CO.,LTD", "C4040Z", b"0210", 6, "OLYMPUS C4040Z", True),
        ("EPSON", "Perfection V600", b"0230", 1, "EPSON Perfection V600", False),
        ("Apple", "iPhone 7", b"0221", 0, "Apple iPhone 7", False),
        ("", "", b"0230", 1, None, False),
    ],
)
def test_upright_is_believed_only_of_a_camera_that_senses_it(
    described, make, model, version, orientation, name, trusted
):
    metadata = described(tagged({"Make": make, "Model": model, "Orientation": orientation}, {"ExifVersion": version}))
    assert (metadata.camera, metadata.camera_oriented) == (name, trusted)


def test_a_file_saved_again_is_not_the_cameras_original(described):
    main = {"Model": "X100", "Software": "Ver1.01"}
    shot = {"ExifVersion": b"0230", "DateTimeOriginal": SHOT["taken_at"], "ExifImageWidth": 60, "ExifImageHeight": 40}
    assert described(tagged(main, shot, as_camera=True)).camera_original
    assert not described(tagged(main, shot)).camera_original
    assert not described(tagged(main | {"Software": "GIMP 2.10"}, shot, as_camera=True)).camera_original
    assert not described(tagged(main | {"DateTime": "2025:01:01 00:00:00"}, shot, as_camera=True)).camera_original
    assert not described(tagged(main, shot | {"ExifImageWidth": 600}, as_camera=True)).camera_original


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "AVIF", "HEIF"])
def test_embedded_xmp_gives_words_people_date_and_place(described, kind):
    metadata = described(encoded(SMALL, kind, xmp=XMP))
    assert (metadata.caption, metadata.keywords) == ("By the sea", ("café", "holiday"))
    assert (metadata.faces, metadata.rating) == (("Grandmother", "Uncle"), 4)
    assert (metadata.xmp_date, metadata.taken_at, metadata.lat, metadata.lon) == ("1987-06", None, 48.5, -2.25)


@pytest.mark.parametrize(
    "saved",
    [XMP, b"\xef\xbb\xbf\r\n" + XMP + b"\0\0", XMP.decode().encode("utf-16"), XMP.replace(b"\xc3\xa9", b"\xe9")],
)
def test_a_sidecar_reads_the_same_however_it_was_saved(tmp_path, saved):
    sidecar = read_sidecar(written(tmp_path, saved, "a.xmp"))
    assert (sidecar.caption, sidecar.keywords, sidecar.orientation) == ("By the sea", ("café", "holiday"), 6)


@pytest.mark.parametrize("packet", [b"", XMP[:400], b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'])
def test_bad_xmp_is_an_error_in_a_sidecar_and_no_loss_to_a_photo(tmp_path, described, packet):
    with pytest.raises(UnreadablePhoto, match="not well formed"):
        read_sidecar(written(tmp_path, packet, "a.xmp"))
    assert described(encoded(SMALL, xmp=packet)).width == 60


def test_iptc_in_either_encoding_joins_the_xmp(described):
    records = [(25, b"caf\xe9"), (25, "Zürich".encode()), (120, b"By the"), (5, b"Summer"), (55, b"19870000")]
    metadata = described(with_segment(encoded(SMALL, xmp=XMP), 0xED, iptc(*records)))
    assert (metadata.keywords, metadata.caption) == (("café", "holiday", "Zürich"), "By the sea\nSummer")
    assert described(with_segment(encoded(SMALL), 0xED, iptc(*records))).xmp_date == "1987"


def test_windows_tags_are_read(described):
    words = {"XPTitle": "Été\0".encode("utf-16-le"), "XPKeywords": "sea; sun\0".encode("utf-16-le"), "Rating": 3}
    metadata = described(tagged(words))
    assert (metadata.caption, metadata.keywords, metadata.rating) == ("Été", ("sea", "sun"), 3)


@pytest.mark.parametrize("text", ["OLYMPUS DIGITAL CAMERA   ", "SONY DSC", "DCIM\\100GOPRO", "    ", "DSC00001"])
def test_camera_boilerplate_is_no_caption(described, text):
    assert described(tagged({"ImageDescription": text})).caption is None


@pytest.mark.parametrize("text", ["1987", "Rome2019", "My first digital camera", "❤"])
def test_a_persons_short_caption_is_kept(described, text):
    assert described(tagged({"ImageDescription": text.encode()})).caption == text


@pytest.mark.parametrize(("kind", "pages"), [(0x010002, 1), (0, 1), (0x020002, 2)])
def test_a_stereo_view_is_a_page_but_a_preview_or_gain_map_is_not(described, kind, pages):
    assert described(multi_picture(encoded(SMALL), encoded(SMALL), kind)).pages == pages


@pytest.mark.parametrize("kind", ["TIFF", "PNG", "WEBP"])
def test_pages_and_frames_are_counted(described, kind):
    more = [SMALL.rotate(10), SMALL.rotate(20)]
    assert described(encoded(SMALL, kind, save_all=True, append_images=more)).pages == 3


def test_a_motion_photo_is_known_by_its_clip(described):
    clip = b"\0\0\0\x18ftypmp42" + bytes(100)
    assert described(encoded(SMALL) + clip).has_video
    assert described(encoded(SMALL, "HEIF") + struct.pack(">I", len(clip) + 8) + b"mpvd" + clip).has_video
    assert not described(encoded(SMALL) + bytes(100)).has_video


@pytest.mark.parametrize("quality", [30, 50, 75, 92, 100])
def test_jpeg_quality_is_recovered(described, quality):
    assert described(encoded(SMALL, quality=quality)).quality == quality


def test_exif_is_found_in_each_makers_raw_container():
    def block(tags):
        directory = Image.Exif()
        directory.update(tags)
        return directory.tobytes()[6:]

    tags = exif(**SHOT)
    whole = tags.tobytes()[6:]
    boxes = {b"CMT1": {0x0110: "iPhone 7"}, b"CMT2": tags.get_ifd(IFD.Exif), b"CMT4": tags.get_ifd(IFD.GPSInfo)}
    cr3 = b"\0\0\0\x0cftypcrx " + b"".join(b"\0\0\0\0" + name + block(part) for name, part in boxes.items())
    for data in (b"MMOR" + whole[4:], b"\0MRM\0\0\0\0\0TTW\0\0\0\0" + whole, cr3):
        found = container_exif(io.BytesIO(data), data)
        assert (found.text(0x0110), found.taken_at, found.position) == ("iPhone 7", "2024-05-01T09:00:00", SHOT["gps"])
