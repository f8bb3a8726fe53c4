"""`photod scan` against a peer, as whole commands in turns, on folders of real photos.

    python -m benchmarks.peer FOLDER... [--rounds N]

The peer is Czkawka's search for similar images (`pip install czkawka`). For a folder
that is mostly HEIC the peer is a bare decode of those files by pillow-heif. Each run starts with an empty catalog and
empty caches, but for the converted model.
"""

import argparse
import os
import resource
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.processes import photod, seconds
from photod.features.weights import network_file
from photod.media.names import is_photo_name
from photod.media.read import read_metadata

CZKAWKA = (
    "import sys, czkawka; search = czkawka.ImageSimilarity(); search.set_directories(sys.argv[1:]); "
    "search.set_similarity(10); search.find_similar()"
)
BARE_DECODE = "import sys, pillow_heif\nfor path in sys.argv[1:]: pillow_heif.open_heif(path).data"


def timed(command: list[object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time in all its processes."""
    network = network_file(None)
    with tempfile.TemporaryDirectory() as cache:
        Path(cache, "photod").mkdir()
        Path(cache, "photod", network.name).symlink_to(network)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        wall = seconds(list(map(str, command)), cwd=cache, env=os.environ | {"XDG_CACHE_HOME": cache})
        return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def compare(folder: Path, rounds: int) -> str:
    paths = [path for path in folder.rglob("*") if is_photo_name(path.name)]
    heics = [path for path in paths if read_metadata(path).format == "HEIF"]
    name, *peer = ("bare decode", BARE_DECODE, *heics) if 2 * len(heics) > len(paths) else ("Czkawka", CZKAWKA, folder)
    for path in paths:
        path.read_bytes()  # into the page cache
    scan = photod("scan", folder, catalog=Path("catalog.db"))
    runs = [(*timed(scan), *timed([sys.executable, "-c", *peer])) for _ in range(rounds)]
    ours, our_cpu, theirs, their_cpu = map(median, zip(*runs, strict=True))
    return (
        f"| {folder.name} | {len(paths)} | {len(paths) / ours:.1f} | {name} | {theirs / ours:.2f} "
        f"| {their_cpu / our_cpu:.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| folder | photos | photos/s | peer | times as fast | by processor time |\n|---|---|---|---|---|---|")
    for folder in arguments.folders:
        print(compare(folder.resolve(), arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
