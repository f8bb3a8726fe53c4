"""`photod scan` against Czkawka's search for similar images, on one folder, in turns. Needs `pip install czkawka`.

    python -m benchmarks.peer PHOTOS [--strip]

Both start with empty caches. Start-up is taken out by also timing a folder with one photo for each core.
"""

import argparse
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import piexif

from benchmarks.processes import photod, seconds
from photod.config import Config
from photod.features.weights import network_file

PEER = "import sys, czkawka; s = czkawka.ImageSimilarity(); s.set_directories(sys.argv[1:]); s.find_similar()"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--strip", action="store_true", help="take the EXIF off the JPEGs first, as scans have none")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    network, cores = network_file(None), Config().workers
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        paths = sorted(shutil.copytree(arguments.photos, home / "all", copy_function=shutil.copyfile).iterdir())
        for path in paths if arguments.strip else []:
            piexif.remove(str(path))
        (home / "few").mkdir()
        for path in sorted(paths, key=lambda path: path.stat().st_size)[:cores]:
            shutil.copy(path, home / "few")
        rounds = []
        for turn in range(arguments.rounds + 1):
            cold = {**os.environ, "XDG_CACHE_HOME": str(home / f"cache{turn}")}
            (home / f"cache{turn}/photod").mkdir(parents=True)
            (home / f"cache{turn}/photod" / network.name).symlink_to(network)
            ours = [photod("scan", home / name, catalog=home / f"{name}{turn}.db") for name in ("few", "all")]
            theirs = [[sys.executable, "-c", PEER, home / name] for name in ("few", "all")]
            rounds.append([seconds(command, env=cold) for command in ours + theirs])
    our_start, ours, their_start, theirs = map(median, zip(*rounds[1:], strict=True))
    print(f"photod: start-up {our_start:.2f} s, then {(len(paths) - cores) / (ours - our_start):.1f} photos/s")
    print(f"Czkawka: start-up {their_start:.2f} s, then {(len(paths) - cores) / (theirs - their_start):.1f} photos/s")
    print(f"{(theirs - their_start) / (ours - our_start):.2f} times Czkawka; {theirs / ours:.2f} with start-up")


if __name__ == "__main__":
    main()
