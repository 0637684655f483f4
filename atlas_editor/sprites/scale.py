"""Scaling a sprite's canvas."""

import numpy as np
from PIL import Image

from atlas_editor.geometry import Borders, Size, scale_length
from atlas_editor.pixels import Pixels, size_of


def resize(pixels: Pixels, size: Size, resample: str, keep_hidden_colour: bool = False) -> Pixels:
    """Colour is weighted by alpha, so that what hides under alpha 0 tints no edge."""
    if size == size_of(pixels):
        return pixels
    image, kernel = Image.fromarray(pixels), Image.Resampling[resample.upper()]
    if keep_hidden_colour:
        return np.dstack([np.asarray(band.resize(size, kernel)) for band in image.split()])
    return np.asarray(image.resize(size, kernel))


def scale_borders(borders: Borders, before: Size, after: Size) -> Borders:
    if before == after:
        return borders
    left, right = _scale_pair(borders.left, borders.right, before.width, after.width)
    top, bottom = _scale_pair(borders.top, borders.bottom, before.height, after.height)
    return Borders(left, top, right, bottom)


def _scale_pair(near: int, far: int, before: int, after: int) -> tuple[int, int]:
    """Rounding must not close a centre that was open."""
    room = after - (near + far < before)
    scaled_near = min(scale_length(near, after / before), room)
    return scaled_near, min(scale_length(far, after / before), room - scaled_near)
