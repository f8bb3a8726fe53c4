"""`split`, through the whole command."""

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageCms

from tests.commands import Household
from tests.photos import exif, save
from tests.sheets import Laid, likeness, sheet

PRINTS = [Laid("astronaut", 0.25, 0.25, 0.36, angle=93), Laid("pagoda", 0.35, 0.72, 0.42, angle=177)]
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.fixture(scope="module")
def bed():
    return sheet(PRINTS)


@pytest.fixture
def home(tmp_path):
    home = Household(tmp_path)
    home.configure("workers = 1")
    return home


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def assert_shows_the_prints(paths):
    for laid, path in zip(PRINTS, paths, strict=True):
        with Image.open(path) as cut:
            assert cut.size == pytest.approx(laid.upright(1754).size, abs=8)
            assert likeness(cut, laid.upright(1754)) > 0.98


def test_prints_are_written_catalogued_and_undone(home, bed):
    scan = home.folder / "box.jpg"
    bed.save(scan, quality=92, dpi=(150, 150), icc_profile=PROFILE)
    save("cat", home.folder / "cat.jpg")
    home.scan()
    home.run("annotate", scan, "--date", "1974-08", "--note", "Grandma's album")
    before, cuts = scan.read_bytes(), [home.folder / "box-1.jpg", home.folder / "box-2.jpg"]

    listed = home.run("split", home.folder, "--picture", home.home / "cuts.png", input="n\n").stdout
    assert "box.jpg: 2 prints" in listed
    assert (home.home / "cuts.png").exists()
    assert names(home.folder) == ["box.jpg", "cat.jpg"]

    home.run("split", home.folder, input="y\n")
    assert_shows_the_prints(cuts)
    with Image.open(cuts[0]) as cut:
        assert (cut.info["dpi"], cut.info["icc_profile"]) == ((150, 150), PROFILE)
    assert scan.read_bytes() == before
    assert [home.photos("date")[cut.name] for cut in cuts] == ["1974-08", "1974-08"]
    assert {row["path"] for row in home.json("search", "grandma", "--exact")} == {str(scan), *map(str, cuts)}
    assert (home.pairs(), home.json("status")[0]["sheets_to_split"]) == ({}, 0)

    scan.rename(home.folder / "moved.jpg")
    assert "split already" in home.run("split", home.folder, "--yes").stdout
    home.run("undo")
    assert names(home.folder) == ["cat.jpg", "moved.jpg"]
    assert not {cut.name for cut in cuts} & home.photos().keys()
    home.run("split", home.folder, "--yes")
    assert names(home.folder) == ["cat.jpg", "moved-1.jpg", "moved-2.jpg", "moved.jpg"]


def test_nothing_is_overwritten_and_undo_leaves_a_changed_print(home, bed):
    save(bed, home.folder / "box.jpg")
    (out := home.home / "out").mkdir()
    (out / "box-1.jpg").write_text("mine")
    home.run("split", home.folder / "box.jpg", "--to", out, "--yes")
    assert_shows_the_prints([out / "box-3.jpg", out / "box-2.jpg"])
    save("cat", out / "box-2.jpg")
    assert "has changed since" in home.run("undo", code=1).output
    assert names(out) == ["box-1.jpg", "box-2.jpg"]
    assert (out / "box-1.jpg").read_text() == "mine"


def test_a_lone_print_and_its_sheet_are_never_offered_as_duplicates(home):
    save(sheet(PRINTS[:1]), home.folder / "box.jpg", taken_at="1988:05:01 09:00:00")
    home.run("split", home.folder, "--yes")
    for name in ("box", "box-1"):
        save(Image.open(home.folder / f"{name}.jpg"), home.folder / f"{name} small.jpg", quality=75)
    home.scan()
    assert home.photos("date")["box-1.jpg"] == "1988-05-01T09:00:00"
    grouped = sorted(sorted(names) for _, *names in home.groups())
    assert grouped == [["box small.jpg", "box.jpg"], ["box-1 small.jpg", "box-1.jpg"]]


@pytest.mark.parametrize("suffix", [".tif", ".png"])
def test_a_deep_scan_keeps_its_depth(home, bed, suffix):
    deep, scan = np.asarray(bed).astype(np.uint16) * 256 + 77, home.folder / f"box{suffix}"
    if suffix == ".tif":
        tifffile.imwrite(scan, deep, photometric="rgb", resolution=(600, 600), iccprofile=PROFILE)
    else:
        cv2.imwrite(scan, deep[..., ::-1])
    home.run("split", scan, "--yes")
    assert_shows_the_prints([home.folder / "box-1.tif", home.folder / "box-2.tif"])
    with tifffile.TiffFile(home.folder / "box-1.tif") as cut:
        page = cut.pages.first
        assert (page.asarray().dtype, len(np.unique(page.asarray())) > 10_000) == (np.uint16, True)
        assert page.asarray().mean(axis=(0, 1)) / 256 == pytest.approx(np.mean(PRINTS[0].upright(1754), (0, 1)), abs=3)
        assert suffix == ".png" or (page.resolution, page.iccprofile) == ((600, 600), PROFILE)


@pytest.mark.parametrize(
    ("name", "mode"), [("box.png", "RGB"), ("box.tif", "L"), ("box.jpg", "L"), ("box.jpg", "CMYK")]
)
def test_prints_keep_the_scans_format_and_follow_its_orientation_tag(home, bed, name, mode):
    scan = home.folder / name
    bed.convert(mode).rotate(90, expand=True).save(scan, exif=exif(orientation=6), dpi=(300, 300))
    home.run("split", scan, "--yes")
    cuts = [scan.with_stem(f"box-{number}") for number in (1, 2)]
    assert_shows_the_prints(cuts)
    with Image.open(cuts[0]) as cut:
        assert (cut.mode, round(cut.info["dpi"][0])) == (mode, 300)


def test_a_bad_file_is_named_and_the_rest_goes_on(home, bed):
    save(bed, home.folder / "box.jpg")
    (home.folder / "short.jpg").write_bytes((home.folder / "box.jpg").read_bytes()[:5000])
    assert "short.jpg" in home.run("split", home.folder, "--yes", code=1).stdout
    assert names(home.folder) == ["box-1.jpg", "box-2.jpg", "box.jpg", "short.jpg"]
    assert "is not a folder" in home.run("split", home.folder, "--to", home.folder / "box.jpg", code=2).stderr
