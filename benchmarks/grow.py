"""Makes larger inputs for the other benchmarks.

python benchmarks/grow.py OUTPUT --copies 10 --of FOLDER    tinted copies, which share nothing
python benchmarks/grow.py OUTPUT --small 100000             sprites of 8 to 32 pixels a side
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image


def save(pixels: np.ndarray, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, compress_level=3)


def copies(folder: Path, count: int, output: Path) -> None:
    for path in sorted(folder.rglob("*.png")):
        with Image.open(path) as image:
            pixels = np.array(image.convert("RGBA"))
        for copy in range(count):
            tint = np.array([7 * copy % 256, 0, 13 * copy % 256, 0], np.uint8)
            save(pixels + tint, output / f"copy{copy}" / path.relative_to(folder))


def small(count: int, output: Path) -> None:
    rng = np.random.default_rng(1)
    for number in range(count):
        pixels = rng.integers(0, 256, (*rng.integers(8, 33, 2), 4), np.uint8) | np.uint8(0x0F)
        save(pixels, output / f"{number // 1000}" / f"{number}s.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--of", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--small", type=int, default=0)
    options = parser.parse_args()
    if options.of:
        copies(options.of, options.copies, options.output)
    small(options.small, options.output)
