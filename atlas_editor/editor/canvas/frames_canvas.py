"""Finished images with frames marked on them: an exported atlas, or a sheet to be cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from atlas_editor.editor import theme
from atlas_editor.editor.canvas.boxes import boxes_within, smallest_at
from atlas_editor.editor.canvas.canvas import Canvas, paint_tag
from atlas_editor.editor.canvas.pictures import level_for
from atlas_editor.editor.canvas.scene import arrange, union
from atlas_editor.editor.images import Format, to_image
from atlas_editor.geometry import Rect, Size
from atlas_editor.pixels import Pixels, size_of

_MOST_OUTLINES = 2000
_SMALLEST_LEVEL = 256
_NEAR_POINTER = QPointF(14, 18)


class Backdrop:
    """Pages at each level of detail, and where they lie. Built off the UI thread."""

    def __init__(self, pages: Sequence[Pixels], premultiplied: bool = False) -> None:
        self.sizes = [size_of(page) for page in pages]
        self.places = arrange(self.sizes)
        source = Format.Format_RGBA8888_Premultiplied if premultiplied else Format.Format_RGBA8888
        self.levels = [_levels(to_image(page, source)) for page in pages]

    def boxes(self, placed: Sequence[tuple[int, Rect]]) -> NDArray[np.int64]:
        """Rectangles on pages as rows of x, y, width and height in the scene."""
        origins = np.array([(place.x(), place.y(), 0, 0) for place in self.places], np.int64)
        rows = np.array([rect for _, rect in placed], np.int64).reshape(-1, 4)
        return rows + origins[[page for page, _ in placed]]


def _levels(image: QImage) -> list[QImage]:
    levels = [image]
    while max(image.width(), image.height()) > _SMALLEST_LEVEL:
        image = image.scaled(
            max(image.width() // 2, 1),
            max(image.height() // 2, 1),
            Qt.AspectRatioMode.IgnoreAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        levels.append(image)
    return levels


@dataclass(frozen=True, eq=False)
class Marks:
    names: Sequence[str] = ()
    boxes: NDArray[np.int64] = field(default_factory=lambda: np.empty((0, 4), np.int64))
    meshes: Mapping[int, QPainterPath] = field(default_factory=dict)
    """The outline in the scene of each frame that has a mesh, by the frame's number."""


class FramesCanvas(Canvas):
    picked = Signal()
    """A click changed `selected`."""

    def __init__(self) -> None:
        super().__init__()
        self.backdrop: Backdrop | None = None
        self.marks = Marks()
        self.selected: set[int] = set()
        self.excuse = "Reading…"
        """Shown while there is no backdrop."""
        self._hover: tuple[int, QPointF] | None = None

    def show_frames(self, backdrop: Backdrop | None, marks: Marks) -> None:
        self.backdrop, self.marks, self.selected, self._hover = backdrop, marks, set(), None
        self.set_bounds(union(backdrop.places) if backdrop else self.bounds)

    def paint_scene(self, painter: QPainter, visible: QRectF) -> None:
        if not self.backdrop:
            return
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 1)
        for place, levels in zip(self.backdrop.places, self.backdrop.levels, strict=True):
            if place.intersects(visible):
                self.paint_backing(painter, place)
                painter.drawImage(place, levels[min(level_for(self.zoom), len(levels) - 1)])
        shown = boxes_within(self.marks.boxes, visible, _MOST_OUTLINES).tolist()
        painter.setPen(theme.hairline(theme.tint(theme.GOOD, 170)))
        self._outline(painter, shown)
        painter.setPen(theme.hairline(theme.ACCENT, 2))
        painter.setBrush(theme.tint(theme.ACCENT, 45))
        among = np.fromiter(self.selected, np.intp)
        self._outline(
            painter, boxes_within(self.marks.boxes, visible, _MOST_OUTLINES, among).tolist()
        )
        if self._hover:
            painter.setPen(theme.hairline("#ffffff"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            self._outline(painter, [self._hover[0]])

    def paint_screen(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.DIM))
        if not self.backdrop:
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.rect().adjusted(40, 0, -40, 0), flags, self.excuse)
            return
        self.paint_page_captions(painter, self.backdrop.places)
        if self._hover:
            number, at = self._hover
            size = Size(*self.marks.boxes[number, 2:].tolist())
            paint_tag(painter, f"{self.marks.names[number]}  ·  {size}", at)

    def hovered(self, point: QPointF | None) -> None:
        before, self._hover = self._hover, None
        if point is not None and (number := smallest_at(self.marks.boxes, point)) is not None:
            self._hover = number, point * self.zoom + self.offset + _NEAR_POINTER
        if before or self._hover:
            self.update()

    def clicked(self, point: QPointF, adding: bool) -> None:
        hit = {number for number in [smallest_at(self.marks.boxes, point)] if number is not None}
        self.selected = self.selected ^ hit if adding else hit
        self.picked.emit()
        self.update()

    def focus_rect(self) -> QRectF:
        rect = union(self._rects(list(self.selected)))
        margin = min(rect.width(), rect.height()) / 4
        return self.bounds if rect.isEmpty() else rect.adjusted(-margin, -margin, margin, margin)

    def _rects(self, numbers: list[int]) -> list[QRectF]:
        return [QRectF(*box) for box in self.marks.boxes[numbers].tolist()]

    def _outline(self, painter: QPainter, numbers: list[int]) -> None:
        meshes = self.marks.meshes
        if rects := self._rects([number for number in numbers if number not in meshes]):
            painter.drawRects(rects)
        for number in meshes.keys() & numbers:
            painter.strokePath(meshes[number], painter.pen())
