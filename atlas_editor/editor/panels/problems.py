"""What stands in the way of an export, and what is worth knowing about it."""

from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer

from atlas_editor.editor import theme
from atlas_editor.editor.document import Packed
from atlas_editor.editor.jobs import Lane
from atlas_editor.editor.panels import BOTTOM, DocumentPanel, PanelKind
from atlas_editor.editor.properties import configured
from atlas_editor.editor.rehearsal import refusals
from atlas_editor.editor.text import without_flags
from atlas_editor.editor.widgets.table import Column, Table
from atlas_editor.editor.workspace import Workspace
from atlas_editor.pipeline.describe import notes

_PAUSE_MS = 300


class Line(NamedTuple):
    kind: str
    text: str
    sprite: str = ""


class Problems(DocumentPanel):
    """What the preview knows comes at once, and after a pause what only writing reveals."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        colours = {"Error": theme.ERROR, "Note": theme.DIM}
        kind = Column("Kind", lambda line: line.kind, 56, colour=lambda line: colours[line.kind])
        message = Column("Message", lambda line: without_flags(line.text).replace("\n", " "))
        self.table = Table([kind, message], row_height=36)
        self.table.setWordWrap(True)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.chosen.connect(self._choose)
        self._listed_for: object = None
        self._known: list[Line] = []
        self._refusals: list[str] = []
        self._lane, self._rehearsal = Lane(self), Lane(self)
        self._lane.done.connect(self._take_known)
        self._rehearsal.done.connect(self._take_refusals)
        self._rehearsal.failed.connect(lambda error: self._take_refusals([str(error)]))
        self._pause = configured(QTimer(self), singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._rehearse)
        self.column.addWidget(self.table)

    @property
    def checking(self) -> bool:
        packing = self.document is not None and self.document.lane.busy
        return packing or self._lane.busy or self._pause.isActive() or self._rehearsal.busy

    def set_in_front(self, in_front: bool) -> None:
        super().set_in_front(in_front)
        self._start_over()

    def packing_changed(self, packing: bool) -> None:
        self._start_over()

    def forget(self) -> None:
        self._lane.cancel()
        self._rehearsal.cancel()
        self._listed_for, self._known, self._refusals = None, [], []
        self.table.empty_text = ""
        self.table.set_rows(())

    def refresh(self) -> None:
        if not (document := self.document):
            return
        asked = document.error, document.packed, document.project.project.notes
        if asked != self._listed_for:
            self._listed_for, self._refusals = asked, []
            self._lane.submit(lambda progress: _lines(*asked))
            self._start_over()

    def _start_over(self) -> None:
        self._rehearsal.cancel()
        self._pause.stop()
        if self.in_front and self.document and not self.document.lane.busy:
            self._pause.start()

    def _rehearse(self) -> None:
        if (document := self.document) and (atlas := document.atlas) and not document.error:
            memo = document.memo.branch()
            self._rehearsal.submit(lambda progress: refusals(atlas, memo, progress))
        self._show()

    def _take_known(self, lines: list[Line]) -> None:
        self._known = lines
        self._show()

    def _take_refusals(self, found: list[str]) -> None:
        self._refusals = found
        self._show()

    def _show(self) -> None:
        listed = {line.text for line in self._known}
        more = [Line("Error", text) for text in dict.fromkeys(self._refusals) if text not in listed]
        if (lines := more + self._known) != self.table.rows:
            self.table.set_rows(lines)
        packed = self.document and self.document.packed
        clear = "Nothing stands in the way of an export." if packed else ""
        self.table.empty_text = "Checking…" if self.checking else clear
        self.table.viewport().update()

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
