"""Finding among rectangles that are rows of x, y, width and height."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF


def boxes_within(
    boxes: NDArray[np.int64],
    rect: QRectF,
    most: int | None = None,
    among: NDArray[np.intp] | None = None,
) -> NDArray[np.intp]:
    """The rows that touch a rectangle. `most` keeps a frame quick, by taking the largest."""
    among = np.arange(len(boxes)) if among is None else among
    x, y, width, height = boxes[among].T
    across = (x <= rect.right()) & (x + width > rect.left()) & (width > 0)
    found = np.flatnonzero(across & (y <= rect.bottom()) & (y + height > rect.top()))
    if most is not None and len(found) > most:
        found = found[np.argpartition(-(width * height)[found], most)[:most]]
    return among[found]


def smallest_at(boxes: NDArray[np.int64], point: QPointF) -> int | None:
    """Where frames are nested, the smallest is the one meant."""
    found = boxes_within(boxes, QRectF(point, point))
    return int(found[np.argmin(boxes[found, 2:].prod(axis=1))]) if len(found) else None


def rects_of(boxes: NDArray[np.int64]) -> list[QRectF]:
    return [QRectF(*box) for box in boxes.tolist()]


def around(boxes: NDArray[np.int64]) -> QRectF:
    """What to frame so that all of them show, with some room to spare."""
    near, far = boxes[:, :2].min(axis=0), (boxes[:, :2] + boxes[:, 2:]).max(axis=0)
    rect = QRectF(*near.tolist(), *(far - near).tolist())
    margin = min(rect.width(), rect.height()) / 4
    return rect.adjusted(-margin, -margin, margin, margin)
