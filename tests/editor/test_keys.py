import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from atlas_editor.project.reading import read_project
from tests.support.art import noise, save
from tests.support.editor import CTRL, SHIFT


@pytest.fixture
def fields(editor, art):
    editor.open(save(art, {"a.png": noise(90, 30), "fa.png": noise(12, 7), "fox.png": noise(5, 5)}))
    return editor.panel("Inspector").fields


def focus(editor, widget):
    editor.activate()
    widget.setFocus()
    return QApplication.focusWidget()


def keys(editor, key, held=CTRL):
    QTest.keyClick(QApplication.focusWidget(), key, held)
    editor.settle()


def test_f_is_typed_in_a_list_and_frames_elsewhere(editor, fields):
    zoom = editor.canvas.zoom
    editor.canvas.zoom_by(0.7, QPointF())
    QTest.keyClicks(focus(editor, editor.panel("Sprites").table), "fo")
    assert editor.document.selection == {"fox.png"}
    assert editor.canvas.zoom < zoom
    QTest.keyClicks(focus(editor, fields["square"].widget), "f")
    assert editor.canvas.zoom > zoom


@pytest.mark.parametrize(("key", "text"), [("padding", "7"), ("scale", "2"), ("max_size", "512")])
def test_undo_takes_back_typing_first_and_then_edits(editor, fields, key, text):
    before, field = editor.document.spec, focus(editor, fields[key].widget)
    editor.type(field, text)
    after = editor.document.spec
    assert after != before
    QTest.keyClicks(field, "1")
    keys(editor, Qt.Key.Key_Z)
    assert editor.document.spec == after
    keys(editor, Qt.Key.Key_Z)
    assert editor.document.spec == before
    keys(editor, Qt.Key.Key_Z, CTRL | SHIFT)
    assert editor.document.spec == after


def test_a_save_has_what_is_still_being_typed(editor, fields, art):
    field = focus(editor, fields["padding"].widget)
    field.selectAll()
    QTest.keyClicks(field, "9")
    editor.answers = [art / "atlas.toml"]
    keys(editor, Qt.Key.Key_S)
    assert read_project(art / "atlas.toml").atlases[0].settings.padding == 9
