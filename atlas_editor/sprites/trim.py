"""Finding the part of a canvas that is worth storing."""

from PIL import Image

from atlas_editor.geometry import Rect
from atlas_editor.pixels import Pixels, size_of
from atlas_editor.sprites.sprite import SpriteSettings


def content_bounds(pixels: Pixels, threshold: int = 0, any_colour: bool = False) -> Rect | None:
    """The box round all pixels with more alpha than `threshold`; None if there is none."""
    if threshold:
        box = Image.fromarray(pixels[..., 3] > threshold).getbbox()
    else:
        box = Image.fromarray(pixels).getbbox(alpha_only=not any_colour)
    return box and Rect(box[0], box[1], box[2] - box[0], box[3] - box[1])


def kept_part(pixels: Pixels, settings: SpriteSettings) -> Rect:
    content = content_bounds(pixels, settings.trim_threshold, settings.keep_hidden_colour)
    if content is None:
        # To several engines an empty frame means the whole page.
        return Rect(0, 0, 1, 1)
    margin, canvas = settings.trim_margin, size_of(pixels)
    x, y = max(content.x - margin, 0), max(content.y - margin, 0)
    right = min(content.right + margin, canvas.width)
    return Rect(x, y, right - x, min(content.bottom + margin, canvas.height) - y)
