"""How well prints are found on generated sheets, and how seldom an ordinary photo is taken for a sheet.

python -m benchmarks.prints PHOTOS [--sheets N]
"""

import time
from collections.abc import Callable
from pathlib import Path
from random import Random

import click
import numpy as np
from PIL import Image

from photod.media.names import is_photo_name
from photod.media.read import read_photo
from photod.prints.find import find_prints, may_be_sheet
from tests.sheets import ALBUM, DARK, GREY, WHITE, Laid, is_found, sheet

Place = tuple[float, float, float, float]  # x, y, width and angle, as in `Laid`


def apart(rng: Random) -> list[Place]:
    cells = rng.sample([(x, y) for x in (0.18, 0.53) for y in (0.26, 0.74)], rng.randint(1, 4))
    return [(x, y, rng.uniform(0.22, 0.28), 90 * rng.randrange(4) + rng.uniform(-8, 8)) for x, y in cells]


def dozen(rng: Random) -> list[Place]:
    return [(0.12 + 0.233 * (n % 3), 0.13 + 0.245 * (n // 3), 0.18, rng.uniform(-3, 3)) for n in range(12)]


def touching(rng: Random) -> list[Place]:
    """A column of three, each against the next."""
    step, skew = 0.42 / 1.5, rng.uniform(-1, 1)
    return [(0.33 + rng.uniform(-0.04, 0.04), 0.18 + n * step, 0.42, skew) for n in range(3)]


def in_a_neat_row(rng: Random) -> list[Place]:
    return [(0.3, 0.2 + n * 0.28, 0.42, 0) for n in range(rng.randint(2, 3))]


def at_the_edge(rng: Random) -> list[Place]:
    """One in the corner of the glass, and one with a corner beyond it."""
    return [(0.21, 0.14, 0.42, rng.uniform(-0.5, 0.5)), (0.5, 0.7, 0.4, rng.choice([-1, 1]) * rng.uniform(4, 9))]


LAYOUTS: list[Callable[[Random], list[Place]]] = [apart, dozen, touching, in_a_neat_row, at_the_edge]


def generated(
    layout: Callable[[Random], list[Place]], photos: list[Path], rng: Random
) -> tuple[list[Laid], np.ndarray]:
    """A third of the sheets have bordered prints, and half of those are deckled."""
    border, deckled = rng.choice([(0, False)] * 4 + [(0.01, False), (0.012, True)])
    prints = []
    for x, y, width, angle in layout(rng):
        picture = Image.fromarray(read_photo(rng.choice(photos)).pixels)
        prints.append(Laid(picture, x, y, width - 3 * border, angle, border, deckled))
    return prints, np.asarray(sheet(prints, rng.choice([WHITE, WHITE, GREY, DARK, ALBUM])))


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--sheets", default=30, help="Of each layout.")
def main(folder: Path, sheets: int) -> None:
    photos, rng = sorted(path for path in folder.rglob("*") if is_photo_name(path.name)), Random(0)
    for layout in LAYOUTS:
        found, counted = [], 0
        for _ in range(sheets):
            prints, pixels = generated(layout, photos, rng)
            outlines = find_prints(pixels) if may_be_sheet(np.asarray(Image.fromarray(pixels).reduce(3))) else []
            found += [is_found(laid, outlines) for laid in prints]
            counted += len(outlines) == len(prints)
        print(f"{layout.__name__}: {sum(found)} of {len(found)} prints cut right, {counted} of {sheets} counts right")
    passed = taken = 0
    seconds = np.zeros(3)
    for path in photos:
        times = [time.process_time()]
        pixels = read_photo(path).pixels
        times.append(time.process_time())
        passed += (doubted := may_be_sheet(pixels))
        times.append(time.process_time())
        taken += doubted and bool(find_prints(pixels))
        seconds += np.diff([*times, time.process_time()])
    decoding, quick, thorough = seconds * 1000 / len(photos)
    print(f"ordinary photos: {passed} of {len(photos)} pass the quick test, and {taken} are taken for sheets")
    print(f"ms a photo: decoding {decoding:.1f}, the quick test {quick:.1f}, the search {thorough:.1f}")


if __name__ == "__main__":
    main()
