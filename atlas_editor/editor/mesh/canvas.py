"""The canvas that shows a lightmap's page, in texels."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from atlas_editor.editor import theme
from atlas_editor.editor.canvas.canvas import Canvas, paint_tag
from atlas_editor.editor.canvas.grid import paint_grid
from atlas_editor.editor.jobs import Lane
from atlas_editor.editor.mesh.picture import Look, Picture, draw
from atlas_editor.wording import counted
from atlas_editor.workers import Progress

if TYPE_CHECKING:
    from atlas_editor.lightmap.layout import Lightmap

_OVERVIEW_SIDE = 768


class MeshCanvas(Canvas):
    """A sharp picture of what is in view lies over a coarse one of the whole page."""

    def __init__(self) -> None:
        super().__init__()
        self.look = Look()
        self.tag = ""
        """What is under the pointer."""
        self._lightmap: Lightmap | None = None
        self._overview: Picture | None = None
        self._detail: Picture | None = None
        self._stale = self._moved_since = False
        self._pointer = QPointF()
        self._lane = Lane(self)
        self._lane.done.connect(self._take)
        self.moved.connect(self._redraw)

    def show_lightmap(self, lightmap: "Lightmap | None") -> None:
        self._lightmap = lightmap
        self._start_afresh()

    def set_look(self, look: Look) -> None:
        self.look = look
        self._start_afresh()

    def paint_scene(self, painter: QPainter, visible: QRectF) -> None:
        if self._overview is None:
            return
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        for picture in filter(None, (self._overview, self._detail)):
            self.paint_backing(painter, picture.rect, theme.WINDOW)
            painter.drawImage(picture.rect, picture.image)
        paint_grid(painter, self.bounds, visible)
        painter.setPen(theme.hairline(theme.DIM))
        painter.drawRect(self.bounds)

    def paint_screen(self, painter: QPainter) -> None:
        if self.tag:
            paint_tag(painter, self.tag, self._pointer + QPointF(14, 16))

    def hovered(self, point: QPointF | None) -> None:
        picture, self.tag = self._detail or self._overview, ""
        if point is not None and picture and (triangle := picture.triangle_at(point)) is not None:
            model = picture.lightmap.model
            area = model.charts.areas[model.charts.labels[triangle]]
            texels = counted(round(area * picture.lightmap.texel_density**2), "texel")
            repaired = ", repaired here" if model.charts.repaired[triangle] else ""
            self.tag = f"{model.mesh_name(triangle)}: a chart of {texels}{repaired}"
            self._pointer = point * self.zoom + self.offset
        self.update()

    def _start_afresh(self) -> None:
        self._lane.cancel()
        self._stale, self.tag = True, ""
        if self._lightmap is None:
            self._overview = self._detail = None
        self._redraw()
        self.update()

    def _redraw(self) -> None:
        # A picture under way is let finish, or a long drag would show none at all.
        self._moved_since = self._lane.busy
        if self._lane.busy or (lightmap := self._lightmap) is None:
            return
        page, look = QRectF(0, 0, *[lightmap.settings.resolution] * 2), self.look
        rect, zoom = self.visible_rect().intersected(page), self.zoom * self.devicePixelRatioF()
        overview = None if self._stale else self._overview
        in_view = page == self.bounds and not rect.isEmpty()

        def job(progress: Progress) -> tuple[Picture, Picture | None]:
            whole = overview or draw(lightmap, page, _OVERVIEW_SIDE / page.width(), look)
            return whole, draw(lightmap, rect, zoom, look) if in_view else None

        self._lane.submit(job)

    def _take(self, pictures: tuple[Picture, Picture | None]) -> None:
        (self._overview, self._detail), self._stale = pictures, False
        page = QRectF(0, 0, *[self._overview.lightmap.settings.resolution] * 2)
        if page != self.bounds:
            self.set_bounds(page, refit=True)
        elif self._moved_since:
            self._redraw()
        self.update()
