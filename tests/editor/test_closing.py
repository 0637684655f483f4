"""The editor never collects old garbage, so a closed tab must free what it had by itself."""

import weakref

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from atlas_editor.editor.waste.auditor import auditor_of
from tests.support.art import noise, save, stretched
from tests.support.effects import SPARKS, write_effect
from tests.support.gltf import Builder, cube


@pytest.fixture
def sprites(art):
    return save(art, {"bar.png": stretched(200, 50, 6), "a.png": noise(9, 30)})


def survivors(editor, watched):
    editor.press("Ctrl+W")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    editor.settle()
    editor.workspace.store.collect(everything=True)
    return [type(one()).__name__ for one in watched if one() is not None]


def use_every_panel(editor):
    editor.until(lambda: auditor_of(editor.document).finished)
    editor.document.select(editor.document.atlas.cast.sprites)
    for title in editor.window.panels:
        editor.panel(title).grab()
    editor.canvas.grab()
    atlas = editor.document.atlas
    return [weakref.ref(one) for one in (atlas, *(image.pixels for image in atlas.inputs.images))]


@pytest.mark.parametrize("shapes", ["false", "true"])
@pytest.mark.parametrize("other", ["", '[atlas.b]\nsources = ["b"]\n'], ids=["last", "not last"])
def test_an_atlas(editor, sprites, tmp_path, shapes, other):
    save(tmp_path / "b", {"b.png": noise(3, 3)})
    project = tmp_path / "game.toml"
    project.write_text(f'[atlas.a]\nsources = ["{sprites.name}"]\nshapes = {shapes}\n{other}')
    editor.open(project)
    assert survivors(editor, use_every_panel(editor)) == []


def test_an_atlas_with_its_runtime_view(editor, sprites):
    editor.open(sprites)
    watched = use_every_panel(editor)
    editor.press("Ctrl+R")
    editor.workspace.activate(editor.workspace.tab.source)
    assert survivors(editor, watched) == []


def test_an_effect(editor, art):
    editor.open(write_effect(art / "sparks.pex", **SPARKS))
    editor.workspace.tab.pause.click()
    watched = [weakref.ref(editor.workspace.tab.stage.cache), *use_every_panel(editor)]
    assert survivors(editor, watched) == []


def test_a_mesh(editor, art):
    model = Builder()
    editor.open(model.mesh(model.primitive(*cube())).save(art / "box.glb"))
    editor.type(editor.workspace.tab.form.fields["gap"].widget, "3")
    watched = [weakref.ref(editor.workspace.tab.lightmap.model.charts.corners)]
    assert survivors(editor, watched) == []


def test_an_exported_atlas(editor, cli, sprites, out):
    cli("pack", sprites, "-o", out)
    editor.open(out / "art-0.json")
    assert survivors(editor, [weakref.ref(editor.canvas.backdrop)]) == []
