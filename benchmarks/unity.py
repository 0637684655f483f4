"""What reading a Unity project adds to an audit.

    python benchmarks/unity.py [FOLDER] [--runs 5]

Wraps the PNG files of FOLDER, or else 1,500 generated sprites, in a project of 300 prefabs, 10
scenes and 2 atlases. Then times `atlas-editor audit` on it and on the sprites alone, in turns.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.art import noise, save, stretched  # noqa: E402
from tests.support.unity_project import SIMPLE, SLICED, UnityProject, image, instance  # noqa: E402

SPRITES, PREFABS, IMAGES_A_PREFAB, SCENES = 1500, 300, 12, 10


def draw_sprites(folder: Path, chance: random.Random) -> None:
    for index in range(SPRITES):
        width, height = chance.randint(24, 160), chance.randint(24, 96)
        art = noise(width, height, index) if index % 10 else stretched(width, height, 6, index)
        save(folder, {f"set{index % 15}/sprite{index}x.png": art})


def wrap(sprites: Path, root: Path, chance: random.Random) -> Path:
    game = UnityProject(root)
    art = shutil.copytree(sprites, game.assets / "Art")
    names = sorted(path.relative_to(game.assets).as_posix() for path in art.rglob("*.png"))
    guids = [game.describe(name) for name in names]
    prefabs = []
    for index in range(PREFABS):
        drawn = enumerate(chance.choices(guids, k=IMAGES_A_PREFAB), 1)
        images = (image(guid, chance.choice((SIMPLE, SLICED, SLICED)), n) for n, guid in drawn)
        prefabs.append(game.asset(f"Prefabs/P{index}.prefab", *images))
    for index in range(SCENES):
        placed = (
            instance(prefab, (1, "m_Sprite", chance.choice(guids)), file_id=900 + n)
            for n, prefab in enumerate(chance.sample(prefabs, 30))
        )
        game.asset(f"Scenes/S{index}.unity", *placed)
    game.atlas("All.spriteatlas", "Art")
    game.atlas("Some.spriteatlasv2", *names[:20])
    return art


def audit(folder: Path) -> tuple[float, float, dict]:
    """Wall seconds, CPU seconds and the report."""
    started, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "atlas_editor", "audit", str(folder), "--json"]
    printed = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return time.perf_counter() - started, cpu, json.loads(printed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    options, chance = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        alone = (options.folder or Path(scratch, "sprites")).resolve()
        if not options.folder:
            draw_sprites(alone, chance)
        in_project = wrap(alone, Path(scratch, "Game"), chance)
        unity = audit(in_project)[2]["unity"]  # This run also compiles the kernels.
        print(", ".join(f"{key}: {len(value)}" for key, value in unity.items()))
        runs = [(audit(alone), audit(in_project)) for _ in range(options.runs)]
    for column, clock in enumerate(("wall", "CPU")):
        plain, wrapped = (statistics.median(run[n][column] for run in runs) for n in (0, 1))
        ratio = f"{wrapped / plain:.2f} times" if plain else "not measured"
        print(f"{clock:4}  sprites alone {plain:.2f} s, in a project {wrapped:.2f} s: {ratio}")


if __name__ == "__main__":
    main()
