"""With shapes on, each sprite's wireframe, and what the meshes save and cost."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from atlas_editor.editor import theme
from atlas_editor.editor.canvas.layers import LayerKind
from atlas_editor.editor.canvas.scene import Scene
from atlas_editor.editor.jobs import Lane
from atlas_editor.pipeline.describe import frame_of
from atlas_editor.pipeline.overdraw import DrawCost, DrawCosts
from atlas_editor.wording import counted
from atlas_editor.workers import Progress

if TYPE_CHECKING:
    from atlas_editor.editor.canvas.atlas_canvas import AtlasCanvas

_COLOUR = "#3ee6e0"
_MOST_OUTLINES, _MOST_WIREFRAMES = 1000, 150
# On screen. The lines of a smaller sprite would only hide it.
_LEAST_OUTLINED_SIDE, _LEAST_WIRED_SIDE = 16, 48
_INSET = 6


@dataclass(frozen=True, eq=False)
class Wires:
    """By region, in scene coordinates."""

    scene: Scene
    outlines: dict[int, QPainterPath]
    inner_edges: dict[int, QPainterPath]
    costs: DrawCosts


def _wires(scene: Scene, progress: Progress) -> Wires:
    atlas = scene.atlas
    wires = Wires(scene, {}, {}, DrawCosts(atlas))
    for index, region in enumerate(atlas.cast.regions):
        progress("Drawing meshes", index, len(atlas.cast.regions))
        name = region.sprite.name
        if not ((place := atlas.placement(name)) and (mesh := atlas.mesh(name))):
            continue
        frame = frame_of(region.sprite, name, place)
        points = [frame.page_point(*vertex) for vertex in mesh.vertices]
        edges = {(one[side - 1], one[side]) for one in mesh.triangles for side in range(3)}
        outline, inner = QPainterPath(), QPainterPath()
        at = None
        # In this order a ring's edges follow each other, so that each ring is one closed line.
        for start, end in sorted(edges):
            if (end, start) not in edges:
                if start != at:
                    outline.moveTo(*points[start])
                outline.lineTo(*points[end])
                at = end
            elif start < end:
                inner.moveTo(*points[start])
                inner.lineTo(*points[end])
        origin = scene.pages[place.page].topLeft()
        wires.outlines[index] = outline.translated(origin)
        wires.inner_edges[index] = inner.translated(origin)
    return wires


def summary(cost: DrawCost) -> str:
    visible, saved = max(cost.visible_pixels, 1), 1 - cost.mesh_pixels / cost.quad_pixels
    each = f"  ({cost.mesh_vertices / cost.sprites:.1f} a sprite)" if cost.sprites > 1 else ""
    return (
        f"{counted(cost.sprites, 'sprite')}, as quads → as meshes\n"
        f"Pixels drawn  {cost.quad_pixels:,} → {cost.mesh_pixels:,}  ({saved:.0%} fewer)\n"
        f"Overdraw  {cost.quad_pixels / visible:.2f}× → {cost.mesh_pixels / visible:.2f}×\n"
        f"Vertices  {cost.quad_vertices:,} → {cost.mesh_vertices:,}{each}"
    )


class MeshLayer(Lane):
    """The wires are made in the background, when a scene is first painted."""

    def __init__(self, canvas: "AtlasCanvas") -> None:
        super().__init__(canvas)
        self.figures = ""
        self._canvas = canvas
        self._asked: Scene | None = None
        self._wires: Wires | None = None
        self._selection: frozenset[str] | None = None
        self._selected = np.empty(0, np.intp)
        self.done.connect(self._take)
        canvas.pages.scene_changed.connect(self._forget)

    def paint(self, painter: QPainter, scene: Scene, visible: QRectF) -> None:
        if scene.atlas.shapes and scene.pages and scene is not self._asked:
            self._asked = scene
            self.submit(lambda progress: _wires(scene, progress))
        if not (wires := self._wires):
            return
        if self._selection is not self._canvas.document.selection:
            self._follow_selection(wires)
        for region in scene.within(visible, _MOST_WIREFRAMES, self._selected).tolist():
            if outline := wires.outlines.get(region):
                painter.fillPath(outline, theme.tint(theme.ACCENT, 70))
        for paths, most, least_side, alpha in (
            (wires.inner_edges, _MOST_WIREFRAMES, _LEAST_WIRED_SIDE, 80),
            (wires.outlines, _MOST_OUTLINES, _LEAST_OUTLINED_SIDE, 220),
        ):
            regions = scene.within(visible, most)
            sides = scene.boxes[regions, 2:].max(axis=1) * self._canvas.zoom
            painter.setPen(theme.hairline(theme.tint(_COLOUR, alpha)))
            for region in regions[sides >= least_side].tolist():
                if region in paths:
                    painter.drawPath(paths[region])
        self._paint_figures(painter)

    def _paint_figures(self, painter: QPainter) -> None:
        painter.resetTransform()
        room = self._canvas.rect().adjusted(2 * _INSET, 0, 0, -2 * _INSET)
        corner = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
        box = painter.fontMetrics().boundingRect(room, corner, self.figures)
        painter.fillRect(
            box.adjusted(-_INSET, -_INSET, _INSET, _INSET), theme.tint(theme.LINE, 235)
        )
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(room, corner, self.figures)

    def _follow_selection(self, wires: Wires) -> None:
        self._selection = selection = self._canvas.document.selection
        self._selected = wires.scene.regions_of(selection)
        names = selection if len(self._selected) else wires.scene.atlas.cast.sprites
        self.figures = summary(wires.costs.of(names))

    def _take(self, wires: Wires) -> None:
        self._wires, self._selection = wires, None
        self._canvas.update()

    def _forget(self) -> None:
        self.cancel()
        self._asked, self._wires, self.figures = None, None, ""


LAYER = LayerKind(
    title="Meshes",
    help="With shapes on, the triangles of each sprite, and the pixels and vertices they draw.",
    create=lambda canvas: MeshLayer(canvas).paint,
    on=True,
    order=25,
)
