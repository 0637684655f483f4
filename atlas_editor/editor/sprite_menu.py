"""The right-click menu of the selected sprites."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from atlas_editor.editor.document import AtlasDocument
from atlas_editor.editor.reveal import reveal
from atlas_editor.editor.workspace import Workspace
from atlas_editor.project.declaration import declarations
from atlas_editor.project.rules import Rule
from atlas_editor.sources.order import natural_key


def sprite_menu(workspace: Workspace, document: AtlasDocument, parent: QWidget) -> QMenu:
    names = sorted(document.selection, key=natural_key)
    images = document.atlas.inputs.images if document.atlas else ()
    path = next((image.path for image in images if image.name == names[0]), "")
    left_out = document.spec.rules.for_sprite(names[0]).leave_out

    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("Edit Sprite", lambda: workspace.panel_requested.emit("Sprite"))
    menu.addAction("Frame\tF", document.frame_requested.emit)
    menu.addSeparator()
    text = "Put Back" if left_out else "Leave Out"
    menu.addAction(
        text, lambda: document.set_rule(text, names, leave_out=None if left_out else True)
    )
    cleared = dict.fromkeys(declarations(Rule))
    menu.addAction("Clear Rules", lambda: document.set_rule("Clear Rules", names, **cleared))
    menu.addSeparator()
    menu.addAction("Copy Name", lambda: QApplication.clipboard().setText("\n".join(names)))
    menu.addAction("Reveal in File Manager", lambda: reveal(Path(path))).setEnabled(bool(path))
    return menu
