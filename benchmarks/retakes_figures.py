"""Writes pairs that share a backdrop: small figures shift their pose or one gives way, or a slide stays or changes.

    python -m benchmarks.retakes_figures SCENES BACKDROPS OUT [--scenes 120] [--slides 40] [--seed 1]

SCENES is a labelled folder as `photod train` takes it, whose masks give the figures. BACKDROPS holds any photos.
OUT becomes a folder of pairs for `benchmarks.retakes`. The files have no capture times.
"""

import argparse
import csv
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.retakes_made import VOCABULARY

PEOPLE = 3  # in the masks
SIDE = 640


def standing_figures(folder):
    """RGBA cut-outs of people who stand alone, whole and large enough to be shrunk."""
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "train" and "people" in row["mask_covers"]]
    for row in rows:
        mask = np.asarray(Image.open(folder / "masks" / Path(row["file"]).with_suffix(".png"))) == PEOPLE
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
        for label, (left, top, width, height, area) in enumerate(boxes[1:], 1):
            if height > 100 and 1.7 < height / width < 4.5 and area > 0.42 * width * height:
                pixels = np.asarray(Image.open(folder / "photos" / row["file"]).convert("RGB"))
                cut = np.dstack([pixels, 255 * (labels == label).astype(np.uint8)])
                yield cut[top : top + height, left : left + width]


def posed(figure, height, rng):
    """At this height, and bent as by a change of pose."""
    size = round(figure.shape[1] * height / len(figure)), height
    margin = height // 8
    figure = np.pad(cv2.resize(figure, size, interpolation=cv2.INTER_AREA), ((margin,) * 2, (margin,) * 2, (0, 0)))
    rows, columns = np.indices(figure.shape[:2], np.float32)
    bend = rng.normal(0, rng.uniform(0.005, 0.035) * height, (6, 4, 2)).astype(np.float32)
    bend = cv2.resize(bend, figure.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    return Image.fromarray(cv2.remap(figure, columns + bend[..., 0], rows + bend[..., 1] / 2, cv2.INTER_LINEAR))


def with_figures(backdrop, figures, places, height, rng):
    scene = backdrop.copy()
    for figure, place in zip(figures, places, strict=True):
        figure = posed(figure, round(height * rng.uniform(0.97, 1.03)), rng)
        x, y = place + rng.normal(0, (0.05 * height, 0.015 * height))
        scene.paste(figure, (round(x - figure.width / 2), round(y - figure.height / 2)), figure)
    return scene


def photographed(scene, rng):
    """By a camera held in the hand."""
    frame = np.array([(0, 0), (scene.width, 0), scene.size, (0, scene.height)], np.float32)
    seen = (frame - frame.mean(axis=0)) * rng.uniform(0.85, 0.91) + frame.mean(axis=0)
    seen += rng.uniform(-0.035, 0.035, 2) * scene.size + rng.normal(0, 2, (4, 2))
    pixels = cv2.warpPerspective(np.asarray(scene), cv2.getPerspectiveTransform(seen, frame), scene.size)
    pixels = pixels * rng.uniform(0.92, 1.08) + rng.normal(0, 2, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def figure_shots(backdrop, everyone, rng):
    """A shot, its retake, and one in which one figure is somebody else."""
    count = rng.choice([1, 2, 2, 2, 3])
    height = rng.uniform(0.2, 0.5) * min(backdrop.size)
    middle = rng.uniform((0.4, 0.5), (0.6, 0.65)) * backdrop.size
    places = [middle + np.array([0.45 * height * (number - (count - 1) / 2), 0]) for number in range(count)]
    newcomer, *figures = (everyone[number] for number in rng.choice(len(everyone), count + 1, replace=False))
    others = list(figures)
    others[rng.integers(count)] = newcomer
    return [photographed(with_figures(backdrop, each, places, height, rng), rng) for each in (figures, figures, others)]


def slide_shots(backdrop, rng):
    """A shot of a screen, its retake, and one of the next slide in the same style."""
    paper, ink = rng.choice([("#e8eef2", "#283040"), ("#cfe0e8", "#607080"), ("#203860", "#e8e8e0")])
    width, font = round(rng.uniform(0.3, 0.6) * backdrop.width), ImageFont.load_default(int(rng.integers(28, 48)))
    place = round(rng.uniform(0.25, 0.75) * (backdrop.width - width)), round(rng.uniform(0.08, 0.2) * backdrop.height)

    def room():
        slide, scene = Image.new("RGB", (800, 560), str(paper)), backdrop.copy()
        for line in range(rng.integers(3, 7)):
            words = " ".join(rng.choice(VOCABULARY, rng.integers(2, 5)))
            ImageDraw.Draw(slide).text((50, 50 + 80 * line), words, str(ink), font)
        scene.paste(slide.resize((width, width * 7 // 10), Image.Resampling.BILINEAR), place)
        return scene

    first = room()
    return [photographed(scene, rng) for scene in (first, first, room())]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("labelled", "backdrops", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--scenes", type=int, default=120)
    parser.add_argument("--slides", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng, everyone = np.random.default_rng(arguments.seed), list(standing_figures(arguments.labelled))
    (arguments.out / "photos").mkdir(parents=True, exist_ok=True)
    rows = [("a", "b", "label", "set", "group")]
    backdrops = rng.choice(sorted(arguments.backdrops.iterdir()), arguments.scenes + arguments.slides, replace=False)
    for number, path in enumerate(backdrops):
        backdrop = Image.open(path).convert("RGB")
        backdrop.thumbnail((SIDE, SIDE))
        first, retake, other = names = [f"{number:03}_{shot}.jpg" for shot in range(3)]
        kind = "figures" if number < arguments.scenes else "slides"
        pictures = figure_shots(backdrop, everyone, rng) if kind == "figures" else slide_shots(backdrop, rng)
        for name, picture in zip(names, pictures, strict=True):
            picture.save(arguments.out / "photos" / name, quality=90)
        rows += [(first, retake, "retake", kind, number), (first, other, "different", kind, number)]
    with (arguments.out / "pairs.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main()
