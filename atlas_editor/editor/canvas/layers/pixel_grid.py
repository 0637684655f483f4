"""Lines between pixels."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from atlas_editor.editor.canvas.grid import paint_grid
from atlas_editor.editor.canvas.layers import LayerKind
from atlas_editor.editor.canvas.scene import Scene


def paint(painter: QPainter, scene: Scene, visible: QRectF) -> None:
    for page in scene.pages:
        paint_grid(painter, page, visible)


LAYER = LayerKind(
    title="Pixel Grid",
    help="Lines between pixels, from 800% on.",
    create=lambda canvas: paint,
    on=True,
)
