"""Where a finding lies on the pages, and what it looks like."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from atlas_editor.audit.finding import Finding
from atlas_editor.formats.sheet import Frame
from atlas_editor.geometry import Rect
from atlas_editor.pipeline.atlas import Atlas
from atlas_editor.pipeline.describe import frame_of
from atlas_editor.pixels import Pixels


class Highlight(NamedTuple):
    """One sprite of a finding, in the pixels of its page."""

    page: int
    outline: Rect
    hatched: tuple[Rect, ...]


def highlights(atlas: Atlas, finding: Finding) -> Iterator[Highlight]:
    """Sprites that share a place come once, and those on no page never."""
    seen = set()
    for name in finding.sprites:
        if (place := atlas.placement(name)) is None or place in seen:
            continue
        seen.add(place)
        frame = frame_of(atlas.cast.sprites[name], name, place)
        parts = (_on_page(part, frame) for part in finding.wasted.get(name, (frame.kept,)))
        yield Highlight(place.page, frame.on_page, tuple(filter(None, parts)))


def thumbnail(atlas: Atlas, finding: Finding, side: int) -> Pixels:
    """The finding's first sprite, no larger than `side` either way."""
    sprite = atlas.cast.sprites.get(finding.sprites[0])
    if sprite is None:
        return np.zeros((1, 1, 4), np.uint8)
    size = sprite.kept.size
    across, down = (max(1, length // (2 * side)) for length in size)
    image = Image.fromarray(np.ascontiguousarray(sprite.pixels[::down, ::across]))
    factor = min(1, side / max(size))
    # A long bar would otherwise be too thin to see.
    width, height = (max(round(length * factor), min(length, side // 5)) for length in size)
    return np.asarray(image.resize((width, height), Image.Resampling.BOX))


def _on_page(part: Rect, frame: Frame) -> Rect | None:
    kept = frame.kept
    left, top = max(part.x, kept.x), max(part.y, kept.y)
    right, bottom = min(part.right, kept.right), min(part.bottom, kept.bottom)
    if left >= right or top >= bottom:
        return None
    (x0, y0), (x1, y1) = frame.page_point(left, top), frame.page_point(right, bottom)
    return Rect(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))
