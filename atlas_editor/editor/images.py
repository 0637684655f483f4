"""From our pixels to Qt's."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPixmap

from atlas_editor.geometry import Rect
from atlas_editor.pixels import Pixels

Format = QImage.Format


def to_image(pixels: Pixels, source: QImage.Format = Format.Format_RGBA8888) -> QImage:
    """A copy in the format that Qt draws fastest. Safe on any thread."""
    rows = np.ascontiguousarray(pixels)
    borrowed = QImage(rows.data, rows.shape[1], rows.shape[0], rows.shape[1] * 4, source)
    opaque = source == Format.Format_RGBX8888
    return borrowed.convertToFormat(
        Format.Format_RGB32 if opaque else Format.Format_ARGB32_Premultiplied
    )


def thumbnail(pixels: Pixels, side: int) -> QPixmap:
    """Centred on a square of `side`, and sharp on screens of twice the density."""
    step = max(1, max(pixels.shape[:2]) // (4 * side))
    image, fine = to_image(pixels[::step, ::step]), 2 * side
    shrinks = max(image.width(), image.height()) > fine
    mode = (
        Qt.TransformationMode.SmoothTransformation
        if shrinks
        else Qt.TransformationMode.FastTransformation
    )
    factor = fine / max(image.width(), image.height())
    width, height = (max(2, round(length * factor)) for length in (image.width(), image.height()))
    image = image.scaled(width, height, Qt.AspectRatioMode.IgnoreAspectRatio, mode)
    pixmap = QPixmap.fromImage(image.copy((width - fine) // 2, (height - fine) // 2, fine, fine))
    pixmap.setDevicePixelRatio(2)
    return pixmap


def to_rect(rect: Rect) -> QRectF:
    return QRectF(*rect)
