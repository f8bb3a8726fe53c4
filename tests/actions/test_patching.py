import io
import random
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from photod.actions import xmp_writer
from photod.actions.patching import CannotPatch, with_orientation
from photod.actions.rewrite import reversal, reversed_by
from photod.media.pixels import turned_orientation
from photod.media.segments import Segments
from photod.media.xmp import parse_xmp
from tests.media.files import encoded, multi_picture
from tests.photos import exif, photo

SMALL = photo("cat").resize((48, 32))
MAKER_NOTE = b"Acme\0" + bytes(range(200))


def tagged(kind, orientation=None, order="<", note=True):
    tags = exif("2024:05:01 09:00:00", "X100", orientation)
    tags.endian = order
    if note:
        tags.get_ifd(0x8769)[0x927C] = MAKER_NOTE
    return encoded(SMALL, kind, exif=tags.tobytes())


def displayed(data):
    return ImageOps.exif_transpose(Image.open(io.BytesIO(data)))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@given(st.sampled_from([None, *range(1, 9)]), st.sampled_from([90, 180, 270]), st.sampled_from("<>"), st.booleans())
def test_another_reader_shows_the_same_pixels_turned(kind, orientation, degrees, order, bare):
    old = encoded(SMALL, kind) if bare and not orientation else tagged(kind, orientation, order)
    new = with_orientation(old, kind, turned_orientation(orientation, degrees))
    assert np.array_equal(displayed(new), displayed(old).rotate(-degrees, expand=True))
    assert reversed_by(reversal(old, new), new) == old
    assert len(reversal(old, new)) < 400


@pytest.mark.parametrize("orientation", [None, 1])
def test_the_maker_note_stays_where_it_was(orientation):
    old = tagged("JPEG", orientation)
    new = with_orientation(old, "JPEG", 6)
    assert new.index(MAKER_NOTE) == old.index(MAKER_NOTE)
    assert Image.open(io.BytesIO(new)).getexif().get_ifd(0x8769)[0x927C] == MAKER_NOTE
    if orientation:
        assert sum(a != b for a, b in zip(old, new, strict=True)) == 1


def test_a_file_is_not_lengthened_when_its_maker_note_may_point_at_a_trailer():
    with pytest.raises(CannotPatch):
        with_orientation(tagged("JPEG") + b"a preview", "JPEG", 6)


def test_the_index_of_further_pictures_still_finds_them():
    second = encoded(SMALL.rotate(180))
    for primary in (encoded(SMALL), tagged("JPEG", note=False)):
        new = with_orientation(multi_picture(primary, second, 0), "JPEG", 6)
        first, other = Segments(new).pictures()
        assert (new[other.start : other.end], first.end) == (second, other.start)


def test_the_orientation_in_embedded_xmp_follows():
    old = encoded(SMALL, xmp=xmp_writer.oriented_sidecar(xmp_writer.EMPTY, 1))
    assert parse_xmp(Image.open(io.BytesIO(with_orientation(old, "JPEG", 8))).info["xmp"]).orientation == 8


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.filterwarnings("ignore")
def test_damaged_files_are_patched_reversibly_or_refused(kind):
    dice, patched = random.Random(kind), 0
    seeds = [tagged(kind), tagged(kind, 3, ">"), encoded(SMALL, kind)]
    seeds += [multi_picture(seeds[2], seeds[2], 0)] * (kind == "JPEG")
    for _ in range(1500):
        data = bytearray(dice.choice(seeds))
        for _ in range(dice.randint(1, 6)):
            at = dice.randrange(400)
            data[at : at + dice.choice((0, 1, 1, 1, 4))] = dice.choice((b"", b"\0", b"\xff", dice.randbytes(1)))
        old = bytes(data[: dice.choice((None, None, None, dice.randrange(500)))])
        with suppress(CannotPatch):
            new = with_orientation(old, kind, 6)
            assert reversed_by(reversal(old, new), new) == old
            patched += 1
    assert patched > 200


@given(st.binary(), st.binary(), st.binary())
def test_any_change_of_bytes_can_be_reversed(old, new, shared):
    assert reversed_by(reversal(old + shared, new + shared), new + shared) == old + shared


@given(st.lists(st.text("<>&\"']] a\né\U0001f600", min_size=1).map(str.strip).filter(bool), unique=True))
def test_text_stays_text_in_xmp_and_joins_what_was_there(words):
    first = xmp_writer.merged(b"not XML", {"dc:subject": ["old"], "xmp:Rating": "4", "dc:description": "before"})
    found = parse_xmp(xmp_writer.merged(first, {"dc:subject": words, "dc:description": "</rdf:RDF>"}))
    assert (found.keywords, found.rating, found.caption) == (("old", *words), 4, "</rdf:RDF>")


def test_damaged_xmp_is_added_to_or_refused():
    dice, seed = random.Random(0), xmp_writer.merged(b"", {"dc:subject": ["a"], "tiff:Orientation": "1"})
    for _ in range(1500):
        data = bytearray(seed)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(data))
            data[at : at + dice.randint(0, 9)] = dice.choice((b"", b"<", b" ", b":", b"&", dice.randbytes(1)))
        assert "new" in parse_xmp(xmp_writer.merged(bytes(data), {"dc:subject": ["new"]})).keywords
        with suppress(CannotPatch):
            assert parse_xmp(xmp_writer.oriented_sidecar(bytes(data), 6)).orientation == 6
