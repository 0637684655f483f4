"""Measures what --shapes saves over rectangles, and times both as whole processes.

    python benchmarks/shapes.py FOLDER...

Drawn pixels and vertices are counted from the exported JSON, with each sprite drawn once.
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

ROOT = Path(__file__).resolve().parents[1]


def pack(folder: Path, *options: str) -> tuple[float, float, list[dict]]:
    """Seconds on the clock and on the processor, and the data file of each page."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "atlas_editor", "pack", folder.resolve(), "-o", out]
        started, before = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run([*command, *options], cwd=ROOT, check=True, capture_output=True)
        seconds = time.perf_counter() - started, sum(os.times()[2:4]) - before
        return *seconds, [json.loads(path.read_bytes()) for path in Path(out).glob("*.json")]


def drawn(frame: dict) -> float:
    if "triangles" not in frame:
        return frame["frame"]["w"] * frame["frame"]["h"]
    corners = ([frame["vertices"][index] for index in one] for one in frame["triangles"])
    return sum(
        abs((x1 - x0) * (y2 - y0) - (y1 - y0) * (x2 - x0)) / 2
        for (x0, y0), (x1, y1), (x2, y2) in corners
    )


def measure(folder: Path, runs: int, *options: str) -> tuple[float, ...]:
    # The first run may compile the kernels, so it is not timed.
    pages = pack(folder, *options)[2]
    walls, cpus, _ = zip(*(pack(folder, *options) for _ in range(runs)), strict=True)
    frames = [frame for page in pages for frame in page["frames"].values()]
    return (
        sum(page["meta"]["size"]["w"] * page["meta"]["size"]["h"] for page in pages),
        sum(map(drawn, frames)),
        statistics.mean(len(frame.get("vertices", ())) or 4 for frame in frames),
        statistics.median(walls),
        statistics.median(cpus),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--vertex-budget", default="16")
    arguments = parser.parse_args()

    print("| Set | Packed as | Page pixels | Drawn pixels | Vertices a sprite | Time | Processor |")
    print("|---|---|---|---|---|---|---|")
    options = "--shapes", "--vertex-budget", arguments.vertex_budget
    for folder in arguments.folders:
        plain, shaped = measure(folder, arguments.runs), measure(folder, arguments.runs, *options)
        for title, figures in (("rectangles", plain), ("shapes", shaped)):
            pixels = (
                f"{now:,.0f}" + (f" ({now / was - 1:+.1%})" if figures is shaped else "")
                for now, was in zip(figures[:2], plain[:2], strict=True)
            )
            rest = "{:.1f} | {:.2f} s | {:.2f} s".format(*figures[2:])
            print(f"| {folder.name} | {title} | {' | '.join(pixels)} | {rest} |")


if __name__ == "__main__":
    main()
