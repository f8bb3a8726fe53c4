"""Whether trashing and emptying take time in proportion to the number of files.

python benchmarks/trashing.py [--files 200]
"""

import argparse
import json
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from PIL import Image
from skimage import data

from photod import Library
from photod.config import Config

STEM = "a name that is longer than Google Takeout lets the names of its records be"
RECORD = json.dumps({"photoTakenTime": {"timestamp": "0"}, "description": "A cat"})


def cpu_seconds(count):
    """Of trashing and of emptying, for that many identical files with a sidecar each in one folder."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        (photos := home / "photos").mkdir()
        Image.fromarray(data.cat()).save(home / "cat.jpg")
        for number in range(count):
            shutil.copy(home / "cat.jpg", photos / f"{STEM} {number}.jpg")
            (photos / f"{STEM} {number}.jpg.json").write_text(RECORD)
        config = replace(Config(), catalog=home / "catalog.db", workers=1)
        with Library.open(config=config, create=True) as library:
            library.scan([photos])
            start = time.process_time()
            moved = library.trash(library.plan_trash()).moved
            middle = time.process_time()
            deleted = library.empty_trash(library.plan_emptying()).deleted
            assert len(moved) == len(deleted) == 2 * (count - 1)
            return middle - start, time.process_time() - middle


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=200)
    count = parser.parse_args().files
    for name, few, many in zip(("trash", "empty"), cpu_seconds(count), cpu_seconds(4 * count), strict=True):
        print(f"{name}: {few:.2f} s of CPU for {count} photos, {many:.2f} s for {4 * count}: {many / few:.1f}x")


if __name__ == "__main__":
    main()
