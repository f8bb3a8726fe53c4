"""Processor time to read, hash, describe and decode real files, by format, beside a full-size read in the same run.

    python -m benchmarks.decoding FILE_OR_FOLDER...

That is `read_image`, which gives the whole picture through Pillow, libheif or LibRaw. A video has none.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from photod.errors import UnreadablePhoto
from photod.media.names import is_photo_or_video_name
from photod.media.read import read_image, read_photo


def milliseconds(read, path):
    start = time.process_time()
    read(path)
    return 1000 * (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", type=Path, nargs="+")
    sources = parser.parse_args().sources
    rows = defaultdict(list)
    for path in (path for source in sources for path in (sorted(source.rglob("*")) or [source])):
        if not is_photo_or_video_name(path.name):
            continue
        try:
            metadata = read_photo(path).metadata  # which also warms the caches
        except UnreadablePhoto as error:
            print(f"{path}: {error}")
            continue
        whole = milliseconds(read_image, path) if metadata.duration is None else 0
        size = metadata.width * metadata.height / 1e6, path.stat().st_size / 1e6
        rows[metadata.format].append((*size, milliseconds(read_photo, path), whole))
    print("| format | files | megapixels | MB | ms | share of a full-size read |\n|---|---|---|---|---|---|")
    for kind, files in sorted(rows.items()):
        megapixels, megabytes, ours, whole = map(mean, zip(*files, strict=True))
        share = f"{ours / whole:.2f}" if whole else ""
        print(f"| {kind} | {len(files)} | {megapixels:.1f} | {megabytes:.1f} | {ours:.0f} | {share} |")


if __name__ == "__main__":
    main()
