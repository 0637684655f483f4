"""Times `pack` beside the other packers, from folder to PNG and JSON.

    python benchmarks/pack.py FOLDER... [--runs 3] [--alone] [--together]

Packers take turns, so that a busy moment hits them alike. `--together` also packs all the
folders as one project of ours, against each peer's sum.
"""

import argparse
import compileall
import statistics
import struct
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

import tomlkit
from packers import OURS, ROOT, Run, available, ours, run


def pages_of(output: Path) -> tuple[int, int, int]:
    """The number of pages, their pixels and their bytes, from the files alone."""
    files = [path.read_bytes() for path in output.glob("*.png")]
    sizes = [struct.unpack_from(">II", data, 16) for data in files]
    return len(files), sum(width * height for width, height in sizes), sum(map(len, files))


def compare(folder: Path, packers: dict, runs: int) -> dict[str, float]:
    results: dict[str, list[Run]] = defaultdict(list)
    pages, unchanged, failed = {}, [], set()
    for _ in range(runs):
        for name, command in packers.items():
            with tempfile.TemporaryDirectory() as output:
                try:
                    results[name].append(run(command(folder, Path(output))))
                except subprocess.CalledProcessError:
                    failed.add(name)
                    continue
                pages[name] = pages_of(Path(output))
                if name == OURS:
                    unchanged.append(run(command(folder, Path(output))).seconds)
    seconds = {
        n: statistics.median(r.seconds for r in results[n]) for n in packers if n not in failed
    }
    print(f"\n{folder.name:24} seconds      MB  pages   page pixels   PNG bytes")
    for name, median in seconds.items():
        count, pixels, size = pages[name]
        memory = max(one.megabytes for one in results[name])
        print(f"  {name:22}{median:8.2f}{memory:8.0f}{count:7}{pixels:14,}{size:12,}")
    for name in sorted(failed):
        print(f"  {name:22}  failed")
    if unchanged:
        print(f"  {'ours, nothing changed':22}{statistics.median(unchanged):8.2f}")
    if OURS in seconds and (peers := [time for name, time in seconds.items() if name != OURS]):
        print(f"  {min(peers) / seconds[OURS]:.2f} times as fast as the fastest peer")
    return seconds


def together(folders: list[Path], runs: int, alone: list[dict[str, float]]) -> None:
    times = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as output:
            project = Path(output, "atlas.toml")
            atlases = {f"a{n}": {"sources": [one.as_posix()]} for n, one in enumerate(folders)}
            project.write_text(tomlkit.dumps({"version": 1, "atlas": atlases}), "utf-8")
            times.append(run(ours(project, Path(output, "out"))).seconds)
    print(f"\nAll {len(folders)} as one project: {statistics.median(times):.2f} s. One by one:")
    for name in alone[0]:
        if all(name in seconds for seconds in alone):
            print(f"  {name:22}{sum(seconds[name] for seconds in alone):8.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--alone", action="store_true", help="leave the peers out")
    parser.add_argument("--together", action="store_true")
    options = parser.parse_args()
    packers = {OURS: ours} if options.alone else available()
    compileall.compile_dir(ROOT / "atlas_editor", quiet=1)  # As installing does.
    with tempfile.TemporaryDirectory() as output:
        run(ours(options.folders[0], Path(output)))  # Compiles the kernels, if they are not yet.
    alone = [compare(folder, packers, options.runs) for folder in options.folders]
    if options.together:
        together(options.folders, options.runs, alone)


if __name__ == "__main__":
    main()
