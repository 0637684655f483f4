import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.support.art import load, noise, save

ROOT = Path(__file__).parents[2]


def test_the_pygame_example_draws_merged_and_loose_images(art, tmp_path):
    images = {"a.png": noise(20, 10), "b.png": noise(600, 30), "c.png": noise(7, 9)}
    options = save(art, images), "--frames", "2", "--screenshot", tmp_path / "shot.png"
    subprocess.run(
        [sys.executable, ROOT / "examples" / "pygame_sprites.py", *options],
        env=os.environ | {"SDL_VIDEODRIVER": "dummy", "PYTHONPATH": str(ROOT)},
        check=True,
    )
    shot = load(tmp_path / "shot.png")
    for cell, image in enumerate(images.values()):
        shown = image[:, :96]
        assert np.array_equal(shot[: len(shown), cell * 96 :][:, : shown.shape[1]], shown)
