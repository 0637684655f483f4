"""The padding round each frame."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from atlas_editor.editor import theme
from atlas_editor.editor.canvas.layers import LayerKind
from atlas_editor.editor.canvas.scene import Scene


def paint(painter: QPainter, scene: Scene, visible: QRectF) -> None:
    share = scene.atlas.variant.layout.padding / 2
    if share * painter.transform().m11() < 0.25:
        return
    pen = QPen(theme.tint("#e06cff", 130), share)
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    painter.setPen(pen)
    out = share / 2
    for rect in scene.rects(scene.within(visible, 500)):
        painter.drawRect(rect.adjusted(-out, -out, out, out))


LAYER = LayerKind(
    title="Padding",
    help="Each frame's half of the gap to its neighbours, once zoomed in.",
    create=lambda canvas: paint,
    order=10,
)
