import asyncio
import os
import pty
import re
import select
import shutil
from contextlib import asynccontextmanager, suppress

import pytest

from photod import Library
from photod.ui.review.app import ReviewScreen
from tests.actions.helpers import copy, on_disk
from tests.commands import Household, eventually
from tests.photos import photo, save

SIMILAR = "similar"


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    """In order: four identical cats, a coffee whose small copy alone has GPS, and a retake with a video."""
    library = Household(tmp_path_factory.mktemp("review").resolve())
    cat = save("cat", library.folder / "cat.jpg")
    for name in ("[red]cat copy.jpg", "cat copy 2.jpg", "cat copy 3.jpg"):
        copy(cat, library.folder / name)
    save("coffee", library.folder / "coffee.jpg")
    save(photo("coffee").resize((450, 300)), library.folder / "gps.jpg", gps=(45.6, 13.8))
    save("motorcycle", library.folder / "bike.jpg")
    save("motorcycle again", library.folder / "worse.jpg", quality=50)
    save(photo("motorcycle again").resize((370, 250)), library.folder / "worse small.jpg", quality=45)
    (library.folder / "worse.MOV").write_text("clip")
    library.scan()
    return library, shutil.copytree(library.home, tmp_path_factory.mktemp("pristine") / "home")


@pytest.fixture
def library(scanned):
    library, pristine = scanned
    shutil.rmtree(library.home)
    shutil.copytree(pristine, library.home)
    return library


@asynccontextmanager
async def reviewing(library, kind=None, size=(80, 24)):
    """Yields a function that presses keys and returns the text of the screen once their work is done."""
    with Library.open(config=library.config) as opened, opened.review(kind=kind) as review:
        app = ReviewScreen(review)
        async with app.run_test(size=size) as pilot:

            async def press(*keys):
                await pilot.press(*keys)
                for outcome in review.outcomes:
                    await asyncio.wrap_future(outcome)
                await pilot.pause()
                return "\n".join(strip.text for strip in app.screen._compositor.render_strips())

            yield press


async def test_a_group_is_shown_accepted_and_undone(library):
    before = on_disk(library)
    async with reviewing(library) as press:
        screen = await press()
        for text in ("photos 1-3 of 4", "KEEPER", "[red]cat copy.jpg", "451x300", "the same bytes", "▀▀▀", "q quit"):
            assert text in screen
        assert "Nothing is deleted" in await press("question_mark")
        assert "group 1 of" in await press("enter")  # it only closes the help
        screen = await press("enter")
        assert ("coffee.jpg" in screen, "3 files" in screen) == (True, True)
        assert [name for name in on_disk(library) if "cat" in name] == ["cat.jpg"]
        assert "cat copy 2.jpg" in await press("u")
        assert "Nothing to undo" in await press("u")
    assert on_disk(library) == before


async def test_another_keeper_is_picked_and_several_are_kept(library):
    async with reviewing(library) as press:
        await press("3", "right", "space", "enter")
    assert sorted(name for name in on_disk(library) if "cat" in name) == ["cat copy 2.jpg", "cat copy 3.jpg"]
    assert not [group for group in library.groups() if "cat" in group[1]]


async def test_a_file_that_holds_more_goes_only_when_marked(library):
    async with reviewing(library) as press:
        assert "has its GPS" in await press("s")
        await press("enter")
        assert "gps.jpg" in on_disk(library)
        await press("u", "right", "space", "enter")
    assert "gps.jpg" not in on_disk(library)


async def test_one_key_merges_a_files_facts_and_trashes_it(library):
    before = on_disk(library)
    async with reviewing(library) as press:
        assert "Nothing to merge" in await press("m")
        assert "m merges it" in await press("s")
        assert "merged into coffee.jpg.xmp" in await press("m")
        assert before.keys() ^ on_disk(library).keys() == {"gps.jpg", "coffee.jpg.xmp"}
        await press("u")
    assert on_disk(library) == before


async def test_a_retake_with_its_own_video_is_kept_by_enter(library):
    async with reviewing(library, SIMILAR) as press:
        assert "has the video worse.MOV" in await press(_place_of_bike(library))
        await press("enter")
    assert on_disk(library, trashed=True) == {}


def _place_of_bike(library):
    return "1" if library.groups()[-1][1] == "bike.jpg" else "2"


async def test_a_retake_takes_its_video_and_copies_along_and_remains_an_example(library):
    before = on_disk(library)
    async with reviewing(library, SIMILAR, size=(200, 24)) as press:
        assert "goes with worse.MOV, 1 copy" in await press(_place_of_bike(library), "right", "space")
        assert "No more groups" in await press("enter")
    assert before.keys() - on_disk(library).keys() == {"worse.jpg", "worse.MOV", "worse small.jpg"}
    emptied = library.run("trash", "--empty", input="y\n")
    assert "worse.jpg: the video worse.MOV." in emptied.stdout
    assert "will be lost with 1 photo" in emptied.stderr
    assert "Deleted 3 files" in emptied.stdout
    assert ("duplicate",) in library.query("select verdict from verdicts join pairs using (a, b) where kind = 'retake'")


async def test_what_was_kept_or_called_different_is_never_asked_again(library):
    async with reviewing(library) as press:
        assert "No more groups" in await press("a", "n", "a", "n", "enter", "a")
    shutil.copytree(library.folder, library.home / "moved")
    shutil.rmtree(library.folder)
    library.scan(library.folder.parent)
    assert library.groups() == []


async def test_it_resumes_where_it_stopped_and_comes_back_to_what_was_skipped(library):
    async with reviewing(library) as press:
        await press("s")
    async with reviewing(library) as press:
        assert "coffee.jpg" in await press()
        assert "No more groups" in await press("s", "s", "s")
    async with reviewing(library) as press:
        assert "cat.jpg" in await press()


async def test_a_keeper_that_changed_meanwhile_stops_the_trashing(library):
    async with reviewing(library) as press:
        save("rocket", library.folder / "cat.jpg")
        assert "the keeper has changed" in await press("enter")
    assert (on_disk(library, trashed=True), library.query("select * from verdicts")) == ({}, [])


async def test_a_shot_that_was_never_on_the_screen_is_shown_before_it_goes(library):
    async with reviewing(library, SIMILAR, size=(40, 24)) as press:
        assert "More of this group" in await press("enter")
        assert library.json("undo", "--list") == []
        assert "No more groups" in await press("enter")


async def test_the_highlighted_photo_is_handed_to_the_system_viewer(library, tmp_path, monkeypatch):
    (tmp_path / "xdg-open").write_text(f'#!/bin/sh\nprintf %s "$1" > {tmp_path}/opened\n')
    (tmp_path / "xdg-open").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    async with reviewing(library) as press:
        await press("right", "o")
    eventually(lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text().endswith("cat copy.jpg"))


@pytest.mark.parametrize(
    ("attributes", "kitty", "picture"),
    [(b"62;4", b"", b"\x1bP"), (b"62", b"OK", "\U0010eeee".encode()), (b"62", b"", "▀".encode())],
    ids=["sixel", "kitty", "blocks"],
)
def test_pictures_are_drawn_in_the_best_way_that_the_terminal_offers(library, attributes, kitty, picture):
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "COLUMNS": "80", "LINES": "24"}
    process = library.start("review", stdin=theirs, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    # In the order of the questions, as a terminal answers: the last one ends the probe.
    answers = {b"a=q": b"\x1b_Gi=1;%s\x1b\\" % kitty} if kitty else {}
    answers |= {b"\x1b[16t": b"\x1b[6;20;10t", b"\x1b[c": b"\x1b[?%sc" % attributes}
    seen, keys = b"", [(picture, b"\r"), (b"coffee.jpg", b"q")]
    try:
        with suppress(OSError):
            while select.select([ours], [], [], 30)[0] and (chunk := os.read(ours, 2**16)):
                seen += chunk
                os.write(ours, b"".join(answer for question, answer in answers.items() if question in chunk))
                if keys and keys[0][0] in seen:
                    os.write(ours, keys.pop(0)[1])
        assert (keys, process.wait(30)) == ([], 0), seen[-1500:]
    finally:
        process.kill()
        os.close(ours)
    foreground, background = re.search(rb"38;2;([\d;]+);48;2;([\d;]+)mq", seen).groups()
    assert foreground != background
    assert b"3 files" in seen.rpartition(b"Decided")[2]


def test_without_a_terminal_it_points_to_the_report(library):
    assert "photod report" in library.run("review", code=1).stderr
