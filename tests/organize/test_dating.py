import json

import pytest

from photod.organize.name_dates import date_in_name
from tests.organize.found import events, found, sets, xmp
from tests.photos import photo, save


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
    ],
)
def test_a_name_gives_a_date_only_where_it_plainly_is_one(name, date):
    assert date_in_name(name) == date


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
