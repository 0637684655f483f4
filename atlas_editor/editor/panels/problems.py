"""What stands in the way of an export, and what is worth knowing about it."""

from typing import NamedTuple

from PySide6.QtCore import Qt

from atlas_editor.editor import theme
from atlas_editor.editor.document import Packed
from atlas_editor.editor.jobs import Lane
from atlas_editor.editor.panels import BOTTOM, DocumentPanel, PanelKind
from atlas_editor.editor.text import without_flags
from atlas_editor.editor.widgets.table import Column, Table
from atlas_editor.editor.workspace import Workspace
from atlas_editor.pipeline.describe import notes


class Line(NamedTuple):
    kind: str
    text: str
    sprite: str = ""


class Problems(DocumentPanel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        colours = {"Error": theme.ERROR, "Note": theme.DIM}
        kind = Column("Kind", lambda line: line.kind, 56, colour=lambda line: colours[line.kind])
        message = Column("Message", lambda line: without_flags(line.text).replace("\n", " "))
        self.table = Table(
            [kind, message], row_height=36, empty="Nothing stands in the way of an export."
        )
        self.table.setWordWrap(True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.chosen.connect(self._choose)
        self._listed_for: object = None
        self._lane = Lane(self)
        self._lane.done.connect(self.table.set_rows)
        self.column.addWidget(self.table)

    def forget(self) -> None:
        self._lane.cancel()
        self._listed_for = None
        self.table.set_rows(())

    def refresh(self) -> None:
        if not (document := self.document):
            return
        asked = document.error, document.packed, document.project.project.notes
        if asked != self._listed_for:
            self._listed_for = asked
            self._lane.submit(lambda progress: _lines(*asked))

    def _choose(self) -> None:
        if self.document:
            self.document.select(line.sprite for line in self.table.selected_rows() if line.sprite)


def _lines(error: str | None, packed: Packed | None, remarks: tuple[str, ...]) -> list[Line]:
    lines = [Line("Error", error)] if error else []
    if packed:
        about = {problem.message: problem.name for problem in packed.atlas.problems}
        lines += [Line("Error", text, about.get(text, "")) for text in packed.obstacles]
        remarks += tuple(notes(packed.atlas))
    return lines + [Line("Note", text) for text in remarks]


PANEL = PanelKind(title="Problems", create=Problems, area=BOTTOM, order=80)
