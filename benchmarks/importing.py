"""Times `import` against `scan` of the same photos, and a repeated import, as whole commands.

python -m benchmarks.importing PHOTOS [--known 10000]
"""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.processes import photod, seconds
from photod.config import cache_home

ROUNDS = 3


def against_scan(photos: Path, home: Path) -> None:
    rounds = []
    for turn in range(ROUNDS):
        own = home / str(turn)
        scan = seconds(photod("scan", photos, catalog=own / "scan.db"), env=_with_previews_in(own / "a"))
        command = photod("import", photos, "--into", own / "library", "--yes", catalog=own / "import.db")
        rounds.append((scan, seconds(command, env=_with_previews_in(own / "b")), seconds(command)))
    scan, first, again = map(median, zip(*rounds, strict=True))
    print(f"scan {scan:.2f} s; import {first:.2f} s, {first / scan:.2f} times the scan; again {again:.2f} s")


def _with_previews_in(cache: Path) -> dict[str, str]:
    """An empty cache of previews, beside the models that are converted already."""
    (cache / "photod").mkdir(parents=True)
    for entry in cache_home().iterdir():
        if entry.name != "previews":
            (cache / "photod" / entry.name).symlink_to(entry)
    return {**os.environ, "XDG_CACHE_HOME": str(cache)}


def repeated(photos: Path, home: Path, count: int) -> None:
    """The files are the first 100 kB of real ones, so all have one size and none is catalogued: the worst case."""
    heads = [path.read_bytes()[:100_000] for path in sorted(photos.rglob("*")) if path.is_file()]
    for number in range(count):
        (folder := home / "card/DCIM" / str(100 + number // 1000)).mkdir(parents=True, exist_ok=True)
        head, comment = heads[number % len(heads)], b"\xff\xfe\x00\x0a%08d" % number
        (folder / f"IMG_{number:05}.JPG").write_bytes(head[:2] + comment + head[2:])
    command = photod("import", home / "card", "--into", home / "library", "--yes", catalog=home / "known.db")
    seconds(command)
    print(f"{count:,} known files again: {median(seconds(command) for _ in range(ROUNDS)):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--known", type=int, default=10_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        against_scan(arguments.photos, Path(scratch))
        repeated(arguments.photos, Path(scratch), arguments.known)
