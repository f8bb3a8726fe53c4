import pytest

from photod.catalog.database import open_catalog
from photod.pipeline.catch_up import catch_up
from tests.commands import Household
from tests.photos import photo, save
from tests.videos import film


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = Household(tmp_path_factory.mktemp("home").resolve())
    home.configure("workers = 1")
    folder = home.folder
    party = film(folder / "party.mp4", "astronaut", creation_time="2024-06-10T12:00:00Z", location="+48.85+002.35/")
    (folder / "party backup.mp4").write_bytes(party.read_bytes())
    (folder / "broken.mp4").write_bytes(party.read_bytes()[:5000])
    film(folder / "party.webm", "astronaut")
    film(folder / "party, longer.mkv", "astronaut", seconds=3)
    save(photo("astronaut").resize((320, 240)), folder / "poster.png")
    film(folder / "sideways.avi", photo("pagoda").rotate(90, expand=True))
    save("cat", folder / "IMG_1.JPG")
    film(folder / "IMG_1.MOV", "cat")
    home.scan()
    return home


def videos(home, columns="status"):
    return {home.name(path): tuple(rest) for path, *rest in home.query(f"select path, {columns} from videos")}


def test_videos_are_catalogued_but_not_a_live_photos_clip(home):
    found = videos(home, "width, height, duration, substr(date, 1, 7), lat")
    assert set(found) == {"party.mp4", "party backup.mp4", "party.webm", "party, longer.mkv", "sideways.avi"}
    assert found["party.mp4"] == (320, 240, 1.2, "2024-06", 48.85)
    assert home.problems() == {"broken.mp4": "the file is cut short"}


def test_a_video_is_tagged_and_never_turned(home):
    assert "people" in home.tags("party.mp4")
    assert home.query("select distinct detected_rotation from pictures where duration is not null") == [(0,)]


def test_only_identical_videos_are_copies_and_one_frame_matches_no_still_or_longer_video(home):
    groups = [(kind, set(names)) for kind, *names in home.groups()]
    assert [kind for kind, _ in groups] == ["copy", "similar"]
    assert groups[0][1] == {"party.mp4", "party backup.mp4"}
    assert groups[1][1] - groups[0][1] == {"party.webm"}


def test_status_counts_videos_apart(home):
    (status,) = home.json("status")
    assert (status["photos"], status["videos"]) == (2, 5)


def test_the_word_video_finds_them_and_show_gives_the_length(home):
    found = {home.name(row["path"]) for row in home.json("search", "video", "--exact")}
    assert {"party, longer.mkv", "sideways.avi"} <= found <= set(videos(home))
    assert "0:00:03" in home.run("show", home.folder / "party, longer.mkv").stdout


@pytest.mark.parametrize("rescan", [True, False])
def test_a_clip_that_came_first_joins_its_still(library, rescan):
    library.configure('workers = 1\nfeatures = "classic"')
    film(library.folder / "IMG_2.MOV", "cat", seconds=0.2)
    library.scan()
    assert videos(library) == {"IMG_2.MOV": ("present",)}
    still = save("cat", library.folder / "IMG_2.JPG")
    if rescan:
        library.scan()
    else:
        with open_catalog(library.catalog) as catalog:
            catch_up(catalog, library.config, [still])
    assert videos(library) == {}
    assert library.photos() == {"IMG_2.JPG": "present"}
