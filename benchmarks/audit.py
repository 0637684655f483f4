"""Times the audit, and measures what slicing saves.

    python benchmarks/audit.py FOLDER...

For each folder it runs the whole `audit` process. Then it audits generated sets, each ten times
the last, to show how the cost grows.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]


def audit(folder: Path, runs: int, *options: str) -> tuple[float, float, dict]:
    """The median seconds on the clock and on the processor, and the report."""
    command = [sys.executable, "-m", "atlas_editor", "audit", folder.resolve(), "--json", *options]
    walls, cpus = [], []
    for _ in range(runs):
        started, before = time.perf_counter(), sum(os.times()[2:4])
        printed = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        walls.append(time.perf_counter() - started)
        cpus.append(sum(os.times()[2:4]) - before)
    return statistics.median(walls), statistics.median(cpus), json.loads(printed)


def generate(folder: Path, count: int) -> None:
    """Icons of a few sizes, which is the hard case for finding copies. One in ten has waste."""
    generator = np.random.default_rng(1)
    for number in range(count):
        side = 24 + number % 3 * 8
        pixels = generator.integers(1, 256, (side, side, 4), np.uint8)
        if number % 20 == 0:
            pixels[:, 2:-2] = pixels[:, 2:3]
        elif number % 20 == 1:
            Image.fromarray(pixels[:, ::-1]).save(folder / f"{number}-flipped.png")
        Image.fromarray(pixels).save(folder / f"{number}-icon.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--counts", type=int, nargs="*", default=[1000, 10_000])
    arguments = parser.parse_args()

    print("| Set | Audit | Processor | Findings | Page pixels | With --auto-slice |")
    print("|---|---|---|---|---|---|")

    def row(name: str, folder: Path) -> None:
        # This run comes first, so that it is the one to compile the kernels.
        sliced = audit(folder, 1, "--auto-slice")[2]
        wall, cpu, report = audit(folder, arguments.runs)
        pixels = f"{report['bytes'] // 4:,} | {sliced['bytes'] // 4:,}"
        print(f"| {name} | {wall:.2f} s | {cpu:.2f} s | {len(report['findings'])} | {pixels} |")

    for folder in arguments.folders:
        row(folder.name, folder)
    for count in arguments.counts:
        with tempfile.TemporaryDirectory() as generated:
            generate(Path(generated), count)
            row(f"{count:,} generated", Path(generated))


if __name__ == "__main__":
    main()
