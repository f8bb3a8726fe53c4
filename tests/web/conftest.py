import shutil
import subprocess
from contextlib import contextmanager

import pytest
from PIL import ImageEnhance
from playwright.sync_api import sync_playwright

from tests.actions.helpers import copy
from tests.commands import Household
from tests.photos import photo, save
from tests.videos import film

ODD = '<img src=x onerror="document.title=1"> & \x1b[31m.jpg'
_QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def browsing(library):
    """A real `photod browse` process. Yields its address."""
    server = library.start("browse", "--no-open", stdout=subprocess.PIPE)
    try:
        yield server.stdout.readline().strip()
    finally:
        server.terminate()
        server.communicate(timeout=30)
    assert server.returncode == 0


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Each test leaves it as it found it."""
    library = Household(tmp_path_factory.mktemp("web").resolve())
    library.configure("workers = 1")
    folder = library.folder
    copy(save("cat", folder / "cat.jpg", taken_at="2019:06:01 10:00:00"), folder / "cat copy.jpg")
    save("coffee", folder / "coffee.jpg", taken_at="2021:03:04 12:00:00")
    cropped = ImageEnhance.Brightness(photo("coffee").crop((60, 40, 600, 400))).enhance(1.1)
    save(cropped, folder / "coffee-edit.jpg", taken_at="2021:03:04 12:00:00")
    save("rocket", folder / ODD, taken_at="2023:01:01 08:00:00")
    photo("astronaut").rotate(90, expand=True).save(folder / "scan.tif")
    film(folder / "VID_20200202_120000.webm", "pagoda")
    library.scan()
    return library


@pytest.fixture(scope="module")
def address(home):
    with browsing(home) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=_QUIET)


@pytest.fixture
def page(browser, address):
    """Any script error, refused resource or request to another place fails the test."""
    faults = []
    with browser.new_context(base_url=address, viewport={"width": 1200, "height": 800}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        yield page
    assert faults == []
