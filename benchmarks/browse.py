"""Times the pages of `photod browse` in Chromium, on the catalogs of `benchmarks.scale`.

    python -m benchmarks.browse PHOTOS CAMERA_FILES SCRATCH [--sizes 1000 100000 1000000]

CAMERA_FILES are added three times over, so that the first screens and groups show real pictures. A page counts as shown
when every picture on the screen has been decoded. The browser's cache is empty each time.
"""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.processes import photod, seconds
from benchmarks.scale import catalogs, parse_arguments, print_table

GROUPS = 10
_SHOWN = """() => document.body.ariaBusy !== "true" && [...document.querySelectorAll("img, [data-tiles]")].every(
    each => each.getBoundingClientRect().top > innerHeight || (each.complete ?? each.firstElementChild)
)"""


def milliseconds(page: Page, act) -> float:
    start = time.perf_counter()
    act()
    page.wait_for_function(_SHOWN, polling=5)
    return 1000 * (time.perf_counter() - start)


def timings(browser: Browser, address: str) -> Iterator[tuple[str, float]]:
    def opened(path: str) -> float:
        with browser.new_context(viewport={"width": 1400, "height": 900}, bypass_csp=True) as context:
            page = context.new_page()
            page.goto(f"{address}static/icon.svg")  # so that the browser's own start is not counted
            return milliseconds(page, lambda: page.goto(address + path, wait_until="domcontentloaded"))

    paths = {"timeline": "", "search": "search?q=sea&exact", "a photo": "photo/1"}
    for name, path in (paths | {name: name for name in ("duplicates", "rotations", "tags", "trash")}).items():
        yield name, median(opened(path) for _ in range(3))
    with browser.new_context(viewport={"width": 1400, "height": 900}, bypass_csp=True) as context:
        (page := context.new_page()).goto(f"{address}duplicates")
        times = []
        for _ in range(GROUPS):
            time.sleep(0.7)  # as a person looks
            times.append(milliseconds(page, lambda: page.keyboard.press("Enter")))
        yield "the next group", median(times)


def measure(browser: Browser, catalog: Path, camera: Path) -> dict[str, str]:
    shutil.rmtree(shown := catalog.with_name("shown"), ignore_errors=True)
    for name in "abc":
        shutil.copytree(camera, shown / name)
    seconds(photod("scan", shown, catalog=catalog))
    with subprocess.Popen(photod("browse", "--no-open", catalog=catalog), stdout=subprocess.PIPE, text=True) as server:
        try:
            return {name: f"{value:.0f} ms" for name, value in timings(browser, server.stdout.readline().strip())}
        finally:
            server.terminate()


if __name__ == "__main__":
    arguments = parse_arguments(__doc__)
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        print_table({count: measure(chromium, catalog, arguments.camera) for count, catalog in catalogs(arguments)})
