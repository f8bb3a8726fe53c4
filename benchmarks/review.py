"""How soon the report's first page and the review's next group appear.

python benchmarks/review.py [--photos 1000000]
"""

import argparse
import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data
from textual import events

from photod.catalog.database import open_catalog
from photod.config import Config
from photod.library import Library
from photod.ui.review.app import ReviewScreen

GROUPS = 45
SCREENS = ((80, 24), (120, 40), (200, 50))


def photod(config, *words):
    """Wall and CPU seconds of a command, start-up included."""
    start, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "photod", *map(str, words), "--catalog", config.catalog, "--config", os.devnull]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return time.perf_counter() - start, sum(after[2:4]) - sum(before[2:4])


def make_library(home):
    """Collages of real photos at 12 MP, each with two identical copies."""
    random, photos = np.random.default_rng(0), [data.cat(), data.coffee(), data.rocket(), data.astronaut()]
    (home / "photos").mkdir()
    for number in range(GROUPS):
        collage = Image.new("RGB", (1000, 750))
        for place in range(12):
            top, left = random.integers(100, size=2)
            piece = np.rot90(photos[random.integers(4)][top : top + 200, left : left + 200], random.integers(4))
            collage.paste(Image.fromarray(piece).resize((250, 250)), (place % 4 * 250, place // 4 * 250))
        collage.resize((4000, 3000)).save(path := home / "photos" / f"{100 * number}.jpg", quality=95)
        for copy in "ab":
            shutil.copy(path, path.with_stem(f"{path.stem} copy {copy}"))


async def next_group_times(config, size):
    """From Enter until the frame that shows the next group has been turned into terminal codes."""
    times, drawn = [], []

    class Timed(ReviewScreen):
        def _display(self, screen, renderable):
            if renderable is not None:
                size = len(renderable.render_segments(self.console))
                drawn.append((size, time.perf_counter(), time.process_time()))

    with Library.open(config=config) as library, library.review(kind="copy") as review:
        app = Timed(review)
        async with app.run_test(size=size):
            await asyncio.sleep(1)
            for _ in range(GROUPS // len(SCREENS) - 1):
                drawn.clear()
                wall, cpu = time.perf_counter(), time.process_time()
                app.post_message(events.Key("enter", "\r"))
                await asyncio.sleep(0.7)
                _, wall_then, cpu_then = max(drawn)  # the frame with the pictures in it
                times.append((wall_then - wall, cpu_then - cpu))
    return times


def grow(config, photos):
    """Add rows until the catalog holds that many files, a fifth of them in pairs of identical ones."""
    with open_catalog(config.catalog) as catalog, catalog.transaction():
        for name in catalog.column("select name from sqlite_master where type = 'trigger' and tbl_name = 'files'"):
            catalog.run(f"drop trigger {name}")
        series = f"with recursive s (n) as (select 1000 union all select n + 1 from s where n < {photos + 999})"
        picture = "iif(n % 10 = 1, n - 1, n)"
        catalog.run(
            f"""{series} insert into pictures
            (id, sha256, width, height, taken_at, metadata, described_rotation, sharpness, clipped,
            miniature, colour_layout)
            select n, n, 4000, 3000, (2000 + n % 23) || '-05-01T09:00:00', '{{"format":"JPEG"}}', 0, 1, 0, '', ''
            from s where n % 10 != 1"""
        )
        catalog.run(
            f"""{series} insert into files (id, path, picture_id, size, mtime_ns, ctime_ns, device, inode)
            select n, '/photos/' || (n / 500) || '/' || n || '.jpg', {picture}, 3000000, n, n, 1, n from s"""
        )
        catalog.run(
            f"""{series} insert into groups
            select 2 * n, 'copy', n, 'as good as the others', n * 7919 % 9000000 from s where n % 10 = 0"""
        )
        catalog.run(f"{series} insert into members select 2 * {picture}, n, {picture} from s where n % 10 < 2")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=1_000_000)
    photos = parser.parse_args().photos
    os.environ.update(COLORTERM="truecolor", TERM="xterm-256color")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        config = replace(Config(), catalog=home / "catalog.db")
        make_library(home)
        photod(config, "scan", home / "photos")
        wall, cpu = photod(config, "trash", "--copies", "--yes")
        print(f"trash --copies, {2 * GROUPS} files of 12 MP: {wall:.2f} s ({cpu:.2f} s of CPU)")
        photod(config, "undo")
        for size in SCREENS:
            times = asyncio.run(next_group_times(config, size))
            (wall, cpu), worst = np.median(times, axis=0) * 1000, max(times)[0] * 1000
            print(f"next group at {size[0]}x{size[1]}: median {wall:.0f} ms ({cpu:.0f} of CPU), worst {worst:.0f} ms")
        grow(config, photos)
        floor = min(photod(config, "undo", "--list") for _ in range(3))[0]
        for words in (["report"], ["report", "--under", home], ["report", "--from", "2022"]):
            wall, cpu = min(photod(config, *words) for _ in range(3))
            name = " ".join(words[:2])
            print(f"{name}, {photos:,} photos: {wall:.2f} s ({cpu:.2f} s of CPU), {wall / floor:.1f}x `undo --list`")


if __name__ == "__main__":
    main()
