"""CPU time of `read_photo` for each format, as a ratio to the bare reduced decode of a JPEG in the same run.

python benchmarks/decoding.py PHOTO.jpg [OTHER_FILE...]

The photo is saved again in each format. Other files, such as a camera's own RAW or HEIC, are timed as they are.
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pillow_heif
import simplejpeg
import tifffile
from PIL import Image

from photod.media.read import read_photo

SAVED_AS = {
    "JPEG": ("JPEG", {"quality": 92}),
    "JPEG, progressive": ("JPEG", {"quality": 92, "progressive": True}),
    "HEIC": ("HEIF", {"quality": 50, "enc_params": {"preset": "ultrafast"}}),
    "AVIF": ("AVIF", {"quality": 60, "speed": 10}),
    "WebP": ("WEBP", {"quality": 85, "method": 0}),
    "PNG": ("PNG", {"compress_level": 1}),
    "TIFF": ("TIFF", {}),
    "TIFF, LZW": ("TIFF", {"compression": "tiff_lzw"}),
}


def milliseconds(job, rounds=3):
    times = []
    for _ in range(rounds):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return 1000 * min(times)


def save_as_dng(image, path):
    """Sensor data with no preview, which is RAW's worst case."""
    mosaic = np.asarray(image.convert("L"), np.uint16) ** 2
    tags = [(50706, "B", 4, (1, 4, 0, 0)), (33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
    tifffile.imwrite(path, mosaic, photometric="cfa", extratags=tags, metadata=None)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photo", type=Path)
    parser.add_argument("others", type=Path, nargs="*")
    arguments = parser.parse_args()
    pillow_heif.register_heif_opener()
    image = Image.fromarray(np.asarray(Image.open(arguments.photo).convert("RGB")))
    with tempfile.TemporaryDirectory() as folder:
        files = {name: Path(folder, name) for name in [*SAVED_AS, "RAW, no preview"]}
        for name, (kind, options) in SAVED_AS.items():
            image.save(files[name], kind, **options)
        save_as_dng(image, files["RAW, no preview"])
        floor = milliseconds(partial(simplejpeg.decode_jpeg, files["JPEG"].read_bytes(), min_width=1, min_height=1))
        print(f"{image.width}x{image.height}; the bare JPEG decode at 1/8 scale takes {floor:.1f} ms\n")
        print("| file | MB | ms | times the bare decode |\n|---|---|---|---|")
        for name, path in (files | {path.name: path for path in arguments.others}).items():
            cost = milliseconds(partial(read_photo, path))
            print(f"| {name} | {path.stat().st_size / 1e6:.1f} | {cost:.0f} | {cost / floor:.1f} |")


if __name__ == "__main__":
    main()
