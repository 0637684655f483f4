"""Files as each format version wrote them. They must open whole for good, so never edit them."""

import shutil
from pathlib import Path

from atlas_editor import Rule, pack
from atlas_editor.project.manifest import read_manifest
from atlas_editor.project.reading import read_project
from tests.support.art import noise, save
from tests.support.json_atlas import entries

VERSION_1 = Path(__file__).parent / "version_1"
SPRITES = {f"{name}.png": noise(10 + 7 * n, 40 - 5 * n, n) for n, name in enumerate("abcde")}


def test_a_version_1_project_opens_whole():
    kept, full = read_project(VERSION_1 / "atlas.toml").atlases
    assert (kept.output, full.exclude) == (VERSION_1 / "out", ("*.psd",))
    assert len(full.settings.changes()) == 37
    assert full.rules.for_sprite("hero/run_1.png") == Rule(
        pivot=(0.5, 1), clip="run", fps=8, loop=False
    )
    assert len(full.rules.for_sprite("panel.png").changes()) == 15


def test_a_version_1_manifest_still_keeps_its_layout(tmp_path):
    project = shutil.copytree(VERSION_1, tmp_path / "project")
    stored = read_manifest(project / "out" / "kept.manifest").layouts["json"].sprites
    save(project / "art", SPRITES | {"large.png": noise(60, 60)})
    report = pack(project, name="kept")
    assert (report.changes.added, report.changes.changed) == (("large.png",), ())
    frames = entries(project / "out", "kept")
    assert {name: (frames[name]["frame"]["x"], frames[name]["frame"]["y"]) for name in SPRITES} == {
        name: (was.x, was.y) for name, was in stored.items()
    }
