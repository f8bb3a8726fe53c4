"""The pages, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.actions.helpers import on_disk
from tests.commands import eventually

expect.set_options(timeout=60_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def click(page, name):
    page.get_by_role("button", name=name).first.click()
    expect(page.locator("body")).not_to_have_attribute("aria-busy", "true")


def test_the_timeline_shows_each_picture_once_newest_first_and_names_stay_text(page):
    page.goto("")
    expect(page.locator(".event h2").first).to_contain_text("2023")
    page.keyboard.press("End")
    expect(page.locator(".tile img[alt='scan.tif']")).to_be_visible()
    page.get_by_role("link", name="2019", exact=True).click()
    expect(page.locator(".event").first.locator(".tile")).to_have_count(1)
    page.goto("")
    page.locator(".event").first.locator(".tile a").first.focus()  # events load in any order
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text('<img src=x onerror="document.title=1"> & \\x1b[31m.jpg')


def test_search_finds_what_the_command_finds(home, page):
    page.goto("")
    page.keyboard.press("/")
    page.keyboard.type("coffee\n")
    expect(page.locator(".tile")).to_have_count(len(home.json("search", "coffee")))
    page.get_by_label("Date").fill("someday")
    click(page, "Search")
    expect(page.locator("main")).to_contain_text("cannot read 'someday' as a date")


def test_tags_are_corrected_taught_and_undone_by_clicking(home, page):
    page.goto(f"photo/{home.photos('id')['cat.jpg']}")
    expect(page.locator(".sheet")).to_contain_text("cat copy.jpg")
    page.get_by_label("Another tag").fill("pet")
    press(page, "Enter")
    assert "pet" in home.tags("cat.jpg")
    click(page, "Remove the tag pet")
    assert "pet" not in home.tags("cat.jpg")

    page.goto("search?q=cat")
    page.get_by_label("Select cat").check()
    page.get_by_label("Tag for the selected photos").fill("tabby")
    click(page, "Teach from these")
    expect(page.locator("main")).to_contain_text("Is this “tabby”?")
    for _ in range(3):
        click(page, "Undo:")
    assert home.json("teach", "--list") == home.json("undo", "--list") == []


def test_the_review_takes_the_terminals_keys(home, page):
    before = on_disk(home)
    page.goto("duplicates")
    expect(page.locator(".keeper .name")).to_have_text("cat.jpg")
    press(page, "ArrowRight", " ")
    expect(page.locator(".kept .name")).to_have_text("cat copy.jpg")
    press(page, "2", "Enter")
    expect(page.locator("h1")).to_contain_text("Similar shots")
    eventually(lambda: "cat.jpg" not in on_disk(home))
    press(page, "u")
    expect(page.locator("h1")).to_contain_text("Copies")
    assert on_disk(home) == before


def test_zoom_is_in_step_to_the_files_own_pixels_and_the_blink_is_aligned(page):
    page.goto("duplicates")
    press(page, "s")
    page.locator(".card", has_text="coffee.jpg").focus()
    press(page, "k")
    page.locator(".card:not(.keeper)").focus()
    page.set_viewport_size({"width": 900, "height": 500})
    keeper, other = page.locator(".keeper img"), page.locator(".card:not(.keeper) img").first
    press(page, "z")
    for image in (keeper, other):
        expect(image).to_have_js_property("naturalWidth", int(image.get_attribute("data-width")))
    eventually(lambda: abs(other.bounding_box()["width"] - 540) < 3)  # once it is laid on the keeper
    assert keeper.bounding_box()["width"] == pytest.approx(600, abs=1)
    places = [image.bounding_box()["x"] for image in (keeper, other)]
    press(page, "Shift+ArrowRight")
    first, second = (image.bounding_box()["x"] - x for image, x in zip((keeper, other), places, strict=True))
    assert first == pytest.approx(second, abs=1)
    assert first < -20

    press(page, "b")
    under, over = other.bounding_box(), page.locator(".blink").evaluate("image => image.getBoundingClientRect()")
    assert (under["x"] - over["x"]) / over["width"] == pytest.approx(0.1, abs=0.01)  # the crop's left edge
    press(page, "u")


def test_a_similar_shot_that_was_never_on_the_screen_does_not_go(home, page):
    page.set_viewport_size({"width": 380, "height": 560})
    page.goto("duplicates")
    press(page, "s")
    expect(page.locator("[name=seen]").first).to_be_enabled()  # the first photo has been painted
    press(page, "Enter")
    expect(page.locator(".notices")).to_contain_text("Look at photo 2 first")
    assert on_disk(home, trashed=True) == {}
    press(page, "u")


def test_a_click_corrects_a_rotation_and_applying_it_is_undone(home, page):
    before = on_disk(home)
    page.goto("rotations")
    click(page, "Turn scan.tif further")
    assert home.photos("rotation")["scan.tif"] == 180
    click(page, "Write 1 rotation")
    assert on_disk(home)["scan.tif"] != before["scan.tif"]
    press(page, "u", "u")
    assert (on_disk(home), home.photos("rotation")["scan.tif"]) == (before, 90)


def test_a_video_plays_and_a_tiff_is_shown_whole(home, page):
    ((file_id,),) = home.query("select id from files where path like '%.webm'")
    page.goto(f"photo/{file_id}")
    page.locator("video").evaluate("video => { video.muted = true; return video.play(); }")
    expect(page.locator("video")).to_have_js_property("ended", True)
    page.goto(f"photo/{home.photos('id')['scan.tif']}")
    expect(page.locator(".pane img")).to_have_js_property("naturalWidth", 512)


def test_the_trash_is_filled_restored_and_asks_before_it_is_emptied(home, page):
    before = on_disk(home)
    page.goto("trash")
    page.get_by_role("link", name="Trash plain copies").click()
    click(page, "Move 1 file")
    assert set(before) - set(on_disk(home)) == {"cat copy.jpg"}
    page.get_by_role("link", name="Empty").click()
    expect(page.locator("main")).to_contain_text("cannot be undone")
    page.get_by_role("link", name="Cancel").click()
    click(page, "Restore")
    assert on_disk(home) == before
    press(page, "u", "u")
    assert (on_disk(home), home.json("undo", "--list")) == (before, [])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_fits_a_phone(page, scheme):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme=scheme)
    for path in ("", "search?q=cat", "photo/1", "duplicates", "rotations", "tags", "trash", "trash/copies"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        is_white = page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
        assert is_white == (scheme == "light")
