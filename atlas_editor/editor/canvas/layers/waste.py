"""Wasteful sprites outlined, with the wasted part of the selected ones hatched."""

from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPainterPath

from atlas_editor.audit.pictures import highlights
from atlas_editor.editor import theme
from atlas_editor.editor.canvas.layers import LayerKind
from atlas_editor.editor.canvas.scene import Scene
from atlas_editor.editor.waste.auditor import auditor_of

if TYPE_CHECKING:
    from atlas_editor.editor.canvas.atlas_canvas import AtlasCanvas

_MOST_OUTLINED = 400
_MOST_HATCHED = 40


class WasteLayer:
    def __init__(self, canvas: "AtlasCanvas") -> None:
        self._document, self._auditor = canvas.document, auditor_of(canvas.document)
        self._auditor.changed.connect(canvas.update)
        self._drawn_for: object = None
        self._outlined = np.empty(0, np.intp)
        self._hatched = QPainterPath()

    def __call__(self, painter: QPainter, scene: Scene, visible: QRectF) -> None:
        if (state := (scene, self._auditor.findings, self._document.selection)) != self._drawn_for:
            self._drawn_for = state
            self._arrange(scene)
        painter.setPen(theme.hairline(theme.WARNING, 2))
        if rects := scene.rects(scene.within(visible, _MOST_OUTLINED, self._outlined)):
            painter.drawRects(rects)
        # On screen, so that the hatching is as fine at any zoom.
        hatched = painter.transform().map(self._hatched)
        painter.resetTransform()
        painter.fillPath(hatched, theme.tint(theme.LINE, 90))
        painter.fillPath(
            hatched, QBrush(theme.tint(theme.WARNING, 255), Qt.BrushStyle.BDiagPattern)
        )

    def _arrange(self, scene: Scene) -> None:
        findings, selection = self._auditor.findings, self._document.selection
        self._outlined = scene.regions_of(name for finding in findings for name in finding.targets)
        self._hatched = QPainterPath()
        self._hatched.setFillRule(Qt.FillRule.WindingFill)
        chosen = (f for f in findings if not selection.isdisjoint(f.sprites))
        marks = (mark for finding in chosen for mark in highlights(scene.atlas, finding))
        for mark in islice(marks, _MOST_HATCHED):
            for part in mark.hatched:
                self._hatched.addRect(QRectF(*part).translated(scene.pages[mark.page].topLeft()))


LAYER = LayerKind(
    title="Waste",
    help="Sprites that the audit finds wasteful. Select one to see which part.",
    create=WasteLayer,
    on=True,
    order=30,
)
