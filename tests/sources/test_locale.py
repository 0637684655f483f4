import os
import subprocess
import sys
from pathlib import Path

import pytest

import atlas_editor
from tests.support.art import noise, save
from tests.support.json_atlas import entries

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names are Unicode elsewhere")


def pack_in_ascii(art, *words):
    command = [sys.executable, "-m", "atlas_editor", "pack", save(art, {"héros.png": noise(4, 4)})]
    root, env = Path(atlas_editor.__file__).parents[1], os.environ | ASCII
    return subprocess.run([*command, *words], cwd=root, env=env, capture_output=True, text=True)


def test_a_name_is_the_same_under_an_ascii_locale(art, out):
    assert pack_in_ascii(art, "-o", out).returncode == 0
    assert list(entries(out)) == ["héros.png"]


def test_a_file_that_the_locale_cannot_name_is_one_message(art, out):
    (line,) = pack_in_ascii(art, "-o", out, "--format", "godot4").stderr.splitlines()
    assert "Set PYTHONUTF8=1" in line
