"""Godot 3 imports our export and draws it, also after it has saved the files itself."""

import json
import os
import shutil

import pytest

from tests.conformance.programs import HERE, program, run
from tests.conformance.stage import TIMES, export
from tests.formats.independent.godot import resource
from tests.support.art import load

pytestmark = pytest.mark.external
PROJECT = 'config_version=4\n[rendering]\nquality/driver/driver_name="GLES2"\n'


@pytest.fixture
def godot(tmp_path):
    """Runs Godot on a project whose `out` folder is the export."""
    project = tmp_path / "project"
    project.mkdir()
    (project / "project.godot").write_text(PROJECT)
    server, windowed = [program("godot3-server")], [program("xvfb-run"), "-a", program("godot3")]
    home = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CONFIG", "DATA", "CACHE")}

    def start(command, *arguments):
        return run([*command, "--path", project, *arguments], env=os.environ | home)

    def script(name, scene=None):
        start(server, "--editor", "--quit")  # This imports the pages.
        shutil.copy(HERE / name, project)
        (project / "scene.json").write_text(json.dumps(scene, ensure_ascii=False), "utf-8")
        return start(windowed if scene else server, "--audio-driver", "Dummy", "--script", name)

    script.project = project
    return script


def test_sprites_are_drawn_as_their_sources_and_edits_outlast_a_new_layout(godot, art):
    out = godot.project / "out"

    def packed(**settings):
        return export("godot3", art, out, lambda name: name.removesuffix(".png"), **settings)

    packed(filter="nearest")
    godot("resave.gd")
    assert "res://out/" in (out / "art.sprites/hero.tres").read_text("utf-8")
    stage = packed(border=1, padding=1, extrude=0)

    printed = godot("draw.gd", stage.scene("art"))
    assert "filter 0" in printed
    assert "filter 4" not in printed
    stage.assert_drawn([load(godot.project / f"shot-{n}.png") for n in range(len(TIMES))])
    for name, kept in {
        "art.sprites/hero.tres": {"filter_clip": True, "metadata/health": 3},
        "art.styles/panel.tres": {"content_margin_left": 9},
    }.items():
        assert kept.items() <= resource(out / name).items()
    assert {one["name"] for one in resource(out / "art.clips.tres")["animations"]} == {
        "mine",
        "walk",
    }
    assert not [*out.rglob("*~")]
