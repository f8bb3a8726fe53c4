import json
import os
import struct
import subprocess
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from photod.media.companions import CompanionFinder
from photod.media.parts.part import missing
from photod.media.parts.reader import PartReader, count_parts, file_parts
from photod.media.parts.takeout import takeout_parts
from photod.media.parts.xmp import xmp_parts
from tests.actions.helpers import needs_exiftool
from tests.media.additions import ADDITIONS, new_secret, packet, saved
from tests.media.files import iptc, multi_picture, with_segment
from tests.photos import exif, photo

IMAGE = photo("cat").resize((96, 64))
JPEG = saved(IMAGE, "JPEG")
DATED = saved(IMAGE, "JPEG", exif=exif("2024:05:01 09:00:00", "Q1", gps=(48.1, 11.5)))
NINE_O_CLOCK = 1714554000  # on that day, in UTC
EVERY_ADDITION = [(kind, add) for kind, additions in ADDITIONS.items() for add in additions]


def lacking(ours, theirs):
    ours = file_parts(ours) if isinstance(ours, bytes) else ours
    return [part.name for part in missing(ours, file_parts(theirs)) if part.key != "tiff:Orientation"]


@pytest.mark.parametrize("kind", ADDITIONS)
def test_a_bare_picture_has_no_parts(kind):
    assert lacking(saved(IMAGE, kind) + bytes(7), JPEG) == []


@pytest.mark.parametrize(("kind", "add"), EVERY_ADDITION)
def test_whatever_is_added_is_a_part_that_only_its_like_accounts_for(kind, add):
    for seed in range(8):
        ours, same, other = (add(IMAGE, kind, new_secret(Random(which)), Random(seed)) for which in (1, 1, 2))
        assert lacking(ours, other)
        assert not lacking(ours, same)


@given(
    st.sampled_from(EVERY_ADDITION), st.integers(0, 7), st.lists(st.tuples(st.integers(0, 900), st.binary(max_size=4)))
)
def test_a_damaged_file_is_taken_apart_without_an_error(addition, seed, damage):
    kind, add = addition
    data = bytearray(add(IMAGE, kind, new_secret(Random(seed)), Random(seed)))
    for at, junk in damage:
        data[at : at + len(junk)] = junk
    assert lacking(bytes(data), bytes(data)) == []


@pytest.mark.parametrize(
    "data",
    [
        with_segment(JPEG, 0xFE, b"CREATOR: gd-jpeg v1.0 (using IJG JPEG v80), quality = 75\n"),
        with_segment(JPEG, 0xE5, bytes(500)),
        with_segment(JPEG, 0xED, iptc((40, b"FBMD01000ab0"))),
        saved(IMAGE, "JPEG", xmp=packet(attributes='xmp:CreatorTool="GIMP" xmp:Rating="0"')),
        multi_picture(JPEG, saved(IMAGE.reduce(2), "JPEG"), 0x010001),
    ],
)
def test_what_programs_note_of_themselves_is_worthless(data):
    assert lacking(data, JPEG) == []


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (JPEG + b"\0\0\0\x18ftypmp42....", "its embedded video"),
        (JPEG + b"SoundShot_000RIFF....", "its embedded sound"),
        (multi_picture(JPEG, saved(IMAGE.reduce(2), "JPEG"), 0), "its gain map or depth map"),
        (multi_picture(JPEG, saved(photo("cat"), "JPEG"), 0x010001), "its second picture"),
        (saved(IMAGE, "JPEG", xmp=b"<broken"), "its damaged XMP"),
        (saved(IMAGE, "PNG", save_all=True, append_images=[IMAGE.rotate(9)]), "its further frames"),
        (JPEG[:-2], "a structure that photod cannot follow"),
    ],
)
def test_parts_are_named(data, name):
    assert set(lacking(data, JPEG)) == {name}


def test_a_tone_map_item_is_a_gain_map():
    data = saved(IMAGE, "AVIF", xmp=packet())
    assert lacking(data.replace(b"mime", b"tmap"), data) == ["its gain map or depth map"]


def test_a_fact_is_the_same_in_any_field():
    in_exif = Image.Exif()
    in_exif[0x010E] = "At the lake"
    forms = [
        saved(IMAGE, "TIFF", description="At the lake"),
        saved(IMAGE, "WEBP", exif=in_exif),
        saved(IMAGE, "JPEG", xmp=packet(attributes='dc:title="At the lake"')),
        with_segment(JPEG, 0xED, iptc((120, b"At the lake"))),
        with_segment(JPEG, 0xFE, b"At the lake"),
    ]
    assert all(lacking(ours, JPEG) for ours in forms)
    assert not any(lacking(ours, theirs) for ours in forms for theirs in forms)


@pytest.mark.parametrize(
    ("attributes", "names"),
    [
        ('exif:DateTimeOriginal="2024-05" tiff:Model="Q1" exif:GPSLatitude="48,6N" exif:GPSLongitude="11,30E"', []),
        ('exif:DateTimeOriginal="2024-05-01T10:00:00"', ["its date"]),
        ('exif:DateTimeOriginal="2024-05-01T09:00:00+02:00"', ["its date"]),
        ('exif:GPSLatitude="48,7N" exif:GPSLongitude="11,30E"', ["its GPS position"]),
        ('exif:GPSLatitude="north" exif:GPSAltitude="high"', ["the XMP property GPSLatitude", "the tag GPSAltitude"]),
        ('exif:FNumber="28/10"', ["the tag FNumber"]),
    ],
)
def test_xmp_that_echoes_the_exif_says_nothing_new(attributes, names):
    assert lacking(xmp_parts(packet(attributes=attributes)), DATED) == names


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"imageViews": "3", "geoData": {"latitude": 48.1, "longitude": 11.5}, "favorited": False}, []),
        ({"photoTakenTime": {"timestamp": str(NINE_O_CLOCK - 7200)}}, []),
        ({"photoTakenTime": {"timestamp": "1800000000"}, "creationTime": {"timestamp": "1800000000"}}, []),
        ({"photoTakenTime": {"timestamp": str(NINE_O_CLOCK - 86400)}}, ["its date"]),
        ({"people": [{"name": "Ada"}], "favorited": True}, ["its people's names", "its rating"]),
        ({"sharedAlbumComments": [{"text": "Lovely"}]}, ['the field "sharedAlbumComments"']),
    ],
)
def test_what_a_takeout_record_adds(fields, names):
    record = {"title": "a.jpg", "description": "", "photoTakenTime": {"timestamp": str(NINE_O_CLOCK)}} | fields
    assert lacking(takeout_parts(json.dumps(record).encode()), DATED) == names


def _with_maker_note(owner):
    """As Canon writes it: a directory whose offsets count from the EXIF header."""
    entry = struct.Struct("<HHII")
    make = struct.pack("<H", 2) + entry.pack(0x010F, 2, 6, 38) + entry.pack(0x8769, 4, 1, 44) + bytes(4) + b"Canon\0"
    note = struct.pack("<H", 1) + entry.pack(9, 2, 32, 80) + bytes(4) + owner.ljust(32, b"\0")
    inner = struct.pack("<H", 1) + entry.pack(0x927C, 7, len(note), 62) + bytes(4)
    return with_segment(JPEG, 0xE1, b"Exif\0\0II*\0\x08\0\0\0" + make + inner + note)


@needs_exiftool
def test_a_maker_note_is_the_same_after_an_editor_has_moved_it(tmp_path):
    (path := tmp_path / "a.jpg").write_bytes(_with_maker_note(b"Ada"))
    subprocess.run(["exiftool", "-q", "-overwrite_original", "-Artist=Somebody with a long name", path], check=True)
    assert lacking(_with_maker_note(b"Ada"), path.read_bytes()) == []
    assert lacking(_with_maker_note(b"Eve"), path.read_bytes()) == ["the camera's MakerNote"]


def _apple_double(name, value):
    entry = struct.pack(">II2xB", 152 + len(name), len(value), len(name) + 1) + name + b"\0"
    body = (bytes(34) + struct.pack(">4s30xH", b"ATTR", 1) + entry).ljust(102 + len(name), b"\0") + value
    return (b"\0\x05\x16\x07" + bytes(20) + struct.pack(">HIII", 1, 9, 50, len(body))).ljust(50, b"\0") + body


def test_what_file_managers_keep_about_a_file_is_a_part(tmp_path):
    for name in "abcd":
        (tmp_path / f"{name}.jpg").write_bytes(JPEG)
    (tmp_path / "._a.jpg").write_bytes(_apple_double(b"com.apple.metadata:_kMDItemUserTags", b"Red"))
    (tmp_path / "._b.jpg").write_bytes(_apple_double(b"com.apple.quarantine", b"0083"))
    (tmp_path / ".picasa.ini").write_text("[b.jpg]\nbackuphash=12\n[C.JPG]\nstar=yes\n")
    os.setxattr(tmp_path / "d.jpg", "user.xdg.tags", b"lake")
    assert [[part.name for part in PartReader().beside(tmp_path / f"{name}.jpg", [])] for name in "abcd"] == [
        ["the extended attribute com.apple.metadata:_kMDItemUserTags"],
        [],
        ["its star in Picasa"],
        ["the extended attribute user.xdg.tags"],
    ]


def test_a_clip_counts_for_more_than_tags_and_an_echo_for_nothing(tmp_path):
    files = {"a.jpg": JPEG, "a.mov": b"clip", "b.jpg": DATED, "c.jpg": DATED, "c.xmp": packet("", 'tiff:Model="Q1"')}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    clip, tagged, echoed = (count_parts(tmp_path / f"{name}.jpg", CompanionFinder()) for name in "abc")
    assert clip > tagged == echoed > 0
