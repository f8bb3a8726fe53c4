"""Times the commands on catalogs of several sizes, whole process, and prints a table.

    python -m benchmarks.scale PHOTOS CAMERA_FILES SCRATCH [--sizes 1000 100000 1000000]

PHOTOS seeds the catalogs, which stay in SCRATCH for the next run. CAMERA_FILES are ingested into each of them and into
an empty one, and are what the commands that open files work on.
"""

import argparse
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.library import filled_catalog
from benchmarks.processes import peak_memory, photod, seconds

LARGEST_ON_DISK = 100_000


def ingestion(camera: Path, catalog: Path, home: Path) -> tuple[float, float, float]:
    """Start-up seconds, milliseconds a photo after that, and peak megabytes. Each run has bytes that are new."""

    def scan(count: int | None) -> list[str]:
        if (home / "new").exists():
            seconds(photod("forget", home / "new", catalog=catalog))
            shutil.rmtree(home / "new")
        (home / "new").mkdir()
        for path in sorted(camera.iterdir())[:count]:
            (home / "new" / path.name).write_bytes(path.read_bytes() + os.urandom(8))
        os.sync()
        return photod("scan", home / "new", catalog=catalog)

    peak = peak_memory(scan(None))
    start, whole = (median(seconds(scan(count)) for _ in range(2)) for count in (1, None))
    return start, 1000 * (whole - start) / (len(list(camera.iterdir())) - 1), peak


def timings(catalog: Path, home: Path, count: int) -> Iterator[tuple[str, float]]:
    def timed(*words: object, runs: int = 3) -> float:
        return median(seconds(photod(*words, catalog=catalog)) for _ in range(runs))

    photos = sorted((home / "new").iterdir())
    yield "--help", median(seconds([sys.executable, "-m", "photod", "--help"]) for _ in range(3))
    for words in (["status"], ["report"], ["events"], ["search", "sea"], ["trash", "--list"]):
        yield " ".join(words), timed(*words)
    yield "report --json", timed("report", "--json", runs=1)
    yield "search --like", timed("search", "--like", photos[0])
    yield "show", timed("show", photos[0])
    yield "compare", timed("compare", *photos[4:6])
    changes = {
        "tag": ["tag", photos[0], "--add", "favourite"],
        "rotate": ["rotate", photos[0], 90],
        "annotate": ["annotate", photos[0], "-m", "a note"],
        "teach": ["teach", "example", *photos[:5]],
    }
    for name, words in changes.items():
        yield name, timed(*words, runs=1)
        if name == "tag":
            yield "retrain", timed("retrain", runs=1)
        undo = timed("undo", runs=1)
        if name == "tag":
            yield "undo", undo

    for folder in ("spare", "exported", "moved"):
        shutil.rmtree(home / folder, ignore_errors=True)
    (home / "spare").mkdir()
    for path in photos[:10]:
        shutil.copy(path, home / "spare")
    yield "check, 10 photos", timed("check", home / "spare")
    yield "export, 10 photos", timed("export", home / "exported", *photos[:10], runs=1)
    yield "import, 10 photos", timed("import", home / "spare", "--into", home / "new", "--yes")
    yield "split", timed("split", home / "new", "--yes")
    timed("scan", home / "spare", runs=1)
    yield "trash --copies, 10 photos", timed("trash", "--copies", "--yes", "--under", home / "spare", runs=1)
    timed("undo", runs=1)
    (home / "spare").rename(home / "moved")
    yield "relocate, 10 photos", timed("relocate", home / "spare", home / "moved", runs=1)
    yield "forget, 10 photos", timed("forget", home / "moved", runs=1)
    if count <= LARGEST_ON_DISK:
        yield "scan, nothing changed", timed("scan", home / "library")


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    for name in ("photos", "camera", "scratch"):
        parser.add_argument(name, type=lambda text: Path(text).resolve())
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    return parser.parse_args()


def catalogs(arguments: argparse.Namespace) -> Iterator[tuple[int, Path]]:
    for count in arguments.sizes:
        path = arguments.scratch / str(count) / "catalog.db"
        yield count, filled_catalog(arguments.photos, path, count, count <= LARGEST_ON_DISK)


def print_table(columns: dict[int, dict[str, str]]) -> None:
    print("| |", " | ".join(f"{count:,}" for count in columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for name in next(iter(columns.values())):
        print(f"| {name} |", " | ".join(column.get(name, "") for column in columns.values()), "|")


def main() -> None:
    arguments, columns = parse_arguments(__doc__), {}
    (empty := arguments.scratch / "empty").mkdir(parents=True, exist_ok=True)
    _, baseline, _ = ingestion(arguments.camera, empty / "catalog.db", empty)
    for count, catalog in catalogs(arguments):
        start, each, peak = ingestion(arguments.camera, catalog, catalog.parent)
        columns[count] = {
            "catalog, bytes a photo": f"{catalog.stat().st_size / count:.0f}",
            "`scan`, peak MB of all processes": f"{peak:.0f}",
            "`scan`, ms a new photo": f"{each:.1f}",
            "the same, against an empty catalog": f"{each / baseline:.2f}",
            "`scan`, one new photo": f"{start:.2f} s",
        } | {f"`{name}`": f"{value:.2f} s" for name, value in timings(catalog, catalog.parent, count)}
    print_table(columns)


if __name__ == "__main__":
    main()
