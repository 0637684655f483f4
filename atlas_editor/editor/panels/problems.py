"""What stands in the way of an export, and what is worth knowing about it."""

from typing import NamedTuple

from PySide6.QtCore import Qt

from atlas_editor.editor import theme
from atlas_editor.editor.panels import BOTTOM, DocumentPanel, PanelKind
from atlas_editor.editor.widgets.table import Column, Table
from atlas_editor.editor.workspace import Workspace


class Line(NamedTuple):
    kind: str
    text: str
    sprite: str = ""


class Problems(DocumentPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        colours = {"Error": theme.ERROR, "Note": theme.DIM}
        kind = Column("Kind", lambda line: line.kind, 56, colour=lambda line: colours[line.kind])
        message = Column("Message", lambda line: line.text.replace("\n", " "))
        self.table = Table(
            [kind, message], row_height=36, empty="Nothing stands in the way of an export."
        )
        self.table.setWordWrap(True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.chosen.connect(self._choose)
        self._lines: list[Line] = []
        self.column.addWidget(self.table)

    def refresh(self) -> None:
        lines = []
        if document := self.document:
            lines += [Line("Error", document.error)] if document.error else []
            if packed := document.packed:
                about = {problem.message: problem.name for problem in packed.atlas.problems}
                lines += [Line("Error", text, about.get(text, "")) for text in packed.obstacles]
            notes = (*document.project.project.notes, *(packed.notes if packed else ()))
            lines += [Line("Note", text) for text in notes]
        if lines != self._lines:
            self._lines = lines
            self.table.set_rows(lines)

    def _choose(self) -> None:
        if self.document:
            self.document.select(line.sprite for line in self.table.selected_rows() if line.sprite)


PANEL = PanelKind(title="Problems", create=Problems, area=BOTTOM, order=80)
