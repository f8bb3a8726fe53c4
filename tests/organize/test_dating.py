import json

import pytest
from PIL import Image

from photod.catalog.timeline import Sidecar
from photod.media.metadata import Metadata
from photod.media.read import read_metadata
from photod.media.xmp import parse_xmp
from photod.organize.dating import DateEvidence, date_of_file, dates_of, position_of
from photod.organize.name_dates import date_in_folder, date_in_name
from tests.organize.found import events, found, sets, xmp
from tests.photos import exif, photo, save


def dates(library):
    rows = library.query("select path, date, date_source from photos")
    return {library.name(path): (date, source) for path, date, source in rows}


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("IMG-20240501-WA0007.jpg", "2024-05-01"),
        ("WhatsApp Image 2024-05-01 at 9.00.12 PM (1).jpeg", "2024-05-01T21:00:12"),
        ("Screenshot 2024-05-01 at 12.00.12\u202fAM.png", "2024-05-01T00:00:12"),
        ("Bildschirmfoto 2024-05-01 um 09.00.12.png", "2024-05-01T09:00:12"),
        ("PXL_20240501_090012345.jpg", "2024-05-01T09:00:12Z"),
        ("signal-2024-05-01-09-00-12-345.jpg", "2024-05-01T09:00:12"),
        ("photo_2024-05-01_09-00-12.jpg", "2024-05-01T09:00:12"),
        ("20240501090012.jpg", "2024-05-01T09:00:12"),
        ("1974-08-03 wedding 12.tif", "1974-08-03"),
        ("IMG_2019.jpg", None),
        ("20241301.jpg", None),
        ("120240501.jpg", None),
        ("a3f20110203bc9d84e71f00d.jpg", None),
        ("20110203_1015523_77812_n.jpg", None),
        ("01-05-2024.jpg", None),
        ("FB_IMG_1714554000000.jpg", "2024-05-01T09:00:00Z"),
        ("a.sync-conflict-20200521-184717-ABCDEFG.jpg", None),
        ("IMG_20190102_030405.sync-conflict-20200521-184717-ABCDEFG.jpg", "2019-01-02T03:04:05"),
        ("a (Rosa's conflicted copy 2020-05-21).jpg", None),
        ("a (In Konflikt stehende Kopie von PC 2020-05-21).jpg", None),
        ("a (SFConflict rosa 2020-05-21-18-47-17).jpg", None),
        ("a_conflict-20200521-184717.jpg", None),
        ("a (2020_05_21 18_47_17 UTC).jpg", None),
        ("a~20200521-184717.jpg", None),
        ("a - Copy 2020-05-21.jpg", None),
        ("a_backup_20200521.jpg", None),
        ("a.jpg 2020-05-21 184717.jpg", None),
        ("2019-01-02 copy.jpg", "2019-01-02"),
        ("Copy of 2019-01-02.jpg", "2019-01-02"),
        ("Scan_20200521_184717.jpg", None),
        ("img20200521_18471234.jpg", None),
        ("scan 1974-08-03.jpg", "1974-08-03"),
        ("Scandinavia 2019-01-02.jpg", "2019-01-02"),
    ],
)
def test_a_name_gives_a_date_only_where_it_plainly_is_one(name, date):
    assert date_in_name(name) == date


@pytest.mark.parametrize(
    ("folder", "date"),
    [
        ("/p/1974-08 Wedding", "1974-08"),
        ("/p/1974/08/03", "1974-08-03"),
        ("/p/Christmas 1987/day 2", "1987"),
        ("/p/August 1974", "1974-08"),
        ("/p/1974-00-00 box", "1974"),
        ("/p/scans/1974", "1974"),
        ("/p/scans/2021-03-04", None),
        ("/p/Backup 2020-05-21/DCIM", None),
        ("/p/Albums 1970-1979", None),
        ("/p/1970s", None),
        ("/p/1920x1080", None),
        ("/p/DCIM/100_2019", None),
        ("/tmp/run-2019", None),
    ],
)
def test_a_folder_gives_a_date_unless_that_is_when_it_was_filled(folder, date):
    assert date_in_folder(folder) == date


NOON, PARIS = "2019-07-14T12:00:00", (48.85, 2.35)


def file(taken_at=None, *sidecars, name="a.jpg", user=None, **fields):
    return DateEvidence(Metadata("JPEG", 4, 3, taken_at, **fields), sidecars, [f"/p/{name}"], user)


@pytest.mark.parametrize(
    ("evidence", "date", "source"),
    [
        (file("2012-01-03T08:15:20", Sidecar(NOON, "xmp")), NOON, "xmp"),
        (file(NOON, Sidecar("2019-07-14", "xmp")), NOON, "exif"),
        (file(f"{NOON}.25+02:00", Sidecar(NOON, "xmp")), f"{NOON}.25+02:00", "exif"),
        (file(f"{NOON}+02:00", Sidecar("2019-07-14T10:00:00+00:00", "xmp")), f"{NOON}+02:00", "exif"),
        (file(NOON, Sidecar(f"{NOON}-07:00", "xmp")), f"{NOON}-07:00", "xmp"),
        (file(NOON, Sidecar("2024-01-01T09:10:11", "xmp", date_is_doubtful=True)), NOON, "exif"),
        (file(NOON, Sidecar("1970-01-01T00:00:00", "xmp")), NOON, "exif"),
        (file(NOON, Sidecar("2019-07-14T19:00:00Z", "takeout")), NOON, "exif"),
        (file("2012-01-03T08:15:20", Sidecar("2019-07-14T10:00:00Z", "takeout")), f"{NOON}+02:00", "takeout"),
        (file(NOON, Sidecar("2024-01-01T09:10:11Z", "takeout", date_is_doubtful=True)), NOON, "exif"),
        (
            file(None, Sidecar("2024-01-01T09:10:11Z", "takeout", date_is_doubtful=True), name="2019-07-14.jpg"),
            "2019-07-14",
            "name",
        ),
        (file("2019-07-14T10:00:00Z", duration=3), f"{NOON}+02:00", "exif"),
        (file("2000-01-01T00:10:00", name="IMG_20190714_120000.jpg"), NOON, "name"),
        (file("2000-01-01T00:10:00", name="2000/2000-01/a.jpg"), "2000-01-01T00:10:00", "exif"),
        (file("1974-01-01T00:00:00", xmp_date="1974"), "1974", "xmp"),
        (file(NOON, scanned_at=NOON, xmp_date=NOON, name="Summer 1974/a.jpg"), "1974", "folder"),
        (file(NOON, user="2019"), NOON, "exif"),
        (file(NOON, Sidecar(NOON, "xmp"), user="1974"), "1974", "user"),
    ],
)
def test_the_best_evidence_gives_the_date(evidence, date, source):
    assert dates_of([evidence], PARIS)[0][:2] == (date, source)


def test_copies_share_one_date_and_googles_guess_does_not_beat_the_camera():
    stripped = file(None, Sidecar("2024-01-01T09:10:11Z", "takeout"))
    assert [dated[:2] for dated in dates_of([file(NOON), stripped], None)] == [(NOON, "exif"), (NOON, "copy")]


def test_a_sidecar_corrects_a_position_but_does_not_round_it():
    assert position_of([file(None, Sidecar(lat=10, lon=20), lat=48.85, lon=2.35)]) == (10, 20)
    assert position_of([file(None, Sidecar(lat=48.8501, lon=2.35), lat=48.85, lon=2.35)]) == PARIS
    assert position_of([file(None, Sidecar(lat=10, lon=20)), file(lat=48.85, lon=2.35)]) == PARIS


@pytest.mark.parametrize(
    ("model", "tags", "date"),
    [
        ("KD-400Z", {0x9004: "2005:08:20 15:30:10"}, "2005-08-20T15:30:10"),
        ("X100", {0x9003: "2005:08:20 15:30:10", 0x9010: "+09:00"}, "2005-08-20T15:30:10+09:00"),
        ("SP350", {0x9004: "2005:08:20 15:30:10", 0x829A: 0.01, 0x829D: 2.8}, "2005-08-20T15:30:10"),
        (None, {0x9004: "2005:08:20 15:30:10"}, None),
        ("Perfection V600", {0x9004: "2005:08:20 15:30:10"}, None),
        ("GT-X970", dict.fromkeys((0x9003, 0x9004), "2005:08:20 15:30:10"), None),
        ("GT-X970", dict.fromkeys((0x9003, 0x9004), "2005:08:20 12:00:00"), "2005-08-20T12:00:00"),
        ("FastFoto FF-680W", {0x9003: "1974:08:03 12:00:00", 0x9004: "2005:08:20 15:30:10"}, "1974-08-03T12:00:00"),
        ("GT-S5830", dict.fromkeys((0x9003, 0x9004), "2012:08:20 15:30:10"), "2012-08-20T15:30:10"),
    ],
)
def test_a_cameras_digitizing_time_is_a_date_and_a_scanners_is_not(tmp_path, model, tags, date):
    block = exif(camera=model)
    block.get_ifd(0x8769).update(tags)
    Image.new("RGB", (8, 8)).save(path := tmp_path / "a.jpg", exif=block)
    dated = date_of_file(path, read_metadata(path))
    assert (dated and dated.date) == date


def test_a_hemisphere_may_stand_apart_in_xmp():
    apart = 'exif:GPSLatitude="33.85" exif:GPSLatitudeRef="S" exif:GPSLongitude="70,30W" exif:GPSLongitudeRef="E"'
    found = parse_xmp(xmp().replace("ps:Date", f'xmlns:exif="http://ns.adobe.com/exif/1.0/" {apart} ps:Date').encode())
    assert (found.lat, found.lon) == (-33.85, -70.5)


def test_a_file_that_cannot_be_read_is_dated_by_its_sidecar(tmp_path):
    (tmp_path / "a.cr2").write_bytes(b"?")
    (tmp_path / "a.xmp").write_text(xmp(date="1974-08"))
    assert date_of_file(tmp_path / "a.cr2", None)[:2] == ("1974-08", "xmp")


def test_photos_without_exif_take_a_date_from_the_best_evidence(library):
    folder = library.folder
    save("cat", folder / "IMG-20200102-WA0001.jpg")
    save("coffee", folder / "2001-01-01 takeout.jpg")
    record = {
        "photoTakenTime": {"timestamp": "1500000000"},
        "geoData": {"latitude": 10.0, "longitude": 20.0},
        "description": "Breakfast",
        "people": [{"name": "Rosa"}],
    }
    (folder / "2001-01-01 takeout.jpg.supplemental-metadata.json").write_text(json.dumps(record), "utf-8-sig")
    photo("flower").save(folder / "slide.jpg", xmp=xmp(date="1980").encode())
    (folder / "slide.xmp").write_text(xmp(date="1974-08"))
    save("rocket", folder / "2002-02-02.jpg", taken_at="2019:03:04 05:06:07")
    save("pagoda", folder / "nothing.jpg")
    (folder / "nothing.jpg.json").write_text("[" * 100_000)
    (folder / "nothing.xmp").write_text("<broken")
    library.scan()
    assert dates(library) == {
        "IMG-20200102-WA0001.jpg": ("2020-01-02", "name"),
        "2001-01-01 takeout.jpg": ("2017-07-14T03:40:00+01:00", "takeout"),
        "slide.jpg": ("1974-08", "xmp"),
        "2002-02-02.jpg": ("2019-03-04T05:06:07", "exif"),
        "nothing.jpg": (None, None),
    }
    assert sum(map(bool, library.photos("taken_at").values())) == 1
    assert found(library, "breakfast", "who:rosa", "--near", "10,20") == ["2001-01-01 takeout"]
    assert found(library, "--date", "1970s") == found(library, "--date", "Aug 1974") == ["slide"]
    assert found(library, "--date", "1 Aug 1974") == []


def test_a_messaged_copy_takes_the_date_and_event_of_its_original(library):
    save(photo("cat").resize((300, 200)), library.folder / "IMG-20240909-WA0001.jpg")
    library.scan()
    original = save("cat", library.folder / "cat.jpg", taken_at="2020:01:01 10:00:00")
    library.scan()
    assert dates(library)["IMG-20240909-WA0001.jpg"] == ("2020-01-01T10:00:00", "copy")
    assert events(library) == sets("cat|IMG-20240909-WA0001")
    original.unlink()
    library.scan()
    assert found(library, "--date", "2020") == ["IMG-20240909-WA0001"]


def test_a_folder_of_scans_is_dated_by_the_user(library):
    save("cat", library.folder / "box/1.jpg")
    save("coffee", library.folder / "box/2.jpg", taken_at="2021:01:01 10:00:00")
    save("flower", library.folder / "box/3.jpg", taken_at="1974:06:01 10:00:00")
    library.scan()
    before = dates(library)
    assert (
        "overrules the EXIF date of 1 photo" in library.run("annotate", library.folder / "box", "--date", "1974").stdout
    )
    assert dates(library) == before | dict.fromkeys(("box/1.jpg", "box/2.jpg"), ("1974", "user"))
    assert len(found(library, "--date", "1974")) == 3
    assert "1974 (user)" in library.run("show", library.folder / "box/1.jpg").stdout
    library.run("annotate", library.folder / "box", "--date", "none")
    assert dates(library) == before
    library.run("undo")
    assert dates(library)["box/1.jpg"] == ("1974", "user")
    library.run("undo")
    assert dates(library) == before
