"""Nine-slices: finding the lines that stretch, and storing them collapsed.

    │ border │g│ · · · centre · · · │g│ border │   ─▶   │ border │g│··│g│ border │

A bilinear sample at the edge of the centre reaches into the border, and stretching smears that
far inward. So each border ends in a guard line, g, that equals the centre.
"""

from collections.abc import Sequence

import numpy as np

from atlas_editor.geometry import Borders, Size
from atlas_editor.pixels import Pixels, size_of, visible_words
from atlas_editor.sprites.trim import content_bounds

CENTRE = 2
_GUARD = 1
# Resampling blurs a border at most this far into the centre.
_WIDEST_GUARD = 4
_SHORTEST_RUN = 8
_LEAST_SAVED_PIXELS = 256
_LEAST_SAVED_SHARE = 0.2


def find_borders(pixels: Pixels, tolerance: int = 0) -> Borders | None:
    """The borders round the longest runs of equal columns and rows, if they beat trimming."""
    content = content_bounds(pixels)
    if content is None:
        return None
    shown = _shown(pixels)
    left, right = _insets(shown.swapaxes(0, 1), content.x, content.right, tolerance)
    top, bottom = _insets(shown, content.y, content.bottom, tolerance)
    borders = Borders(left, top, right, bottom)
    saved = content.size.area - collapsed_size(size_of(pixels), borders).area
    worth = max(_LEAST_SAVED_PIXELS, _LEAST_SAVED_SHARE * content.size.area)
    return borders if saved >= worth else None


def collapsed_size(size: Size, borders: Borders) -> Size:
    """The stored size under borders from `find_borders`."""
    across, down = borders.left + borders.right, borders.top + borders.bottom
    return Size(across + CENTRE if across else size.width, down + CENTRE if down else size.height)


def uniform_axes(layers: Sequence[Pixels], borders: Borders, tolerance: int) -> tuple[bool, bool]:
    """Whether the centre's columns, and whether its rows, can be replaced by one."""
    shown = np.dstack([_shown(layer) for layer in layers])
    columns = shown.swapaxes(0, 1)[borders.left : shown.shape[1] - borders.right]
    rows = shown[borders.top : shown.shape[0] - borders.bottom]
    return _is_uniform(columns, tolerance), _is_uniform(rows, tolerance)


def collapse(
    layers: Sequence[Pixels], borders: Borders, axes: tuple[bool, bool], tolerance: int = 0
) -> tuple[list[Pixels], Borders]:
    """The layers with their centre cut down on the given axes, and the borders they then have."""
    left, top, right, bottom = borders
    stack = np.dstack(layers)
    if axes[0]:
        columns, left, right = _collapse_lines(stack.swapaxes(0, 1), left, right, tolerance)
        stack = columns.swapaxes(0, 1)
    if axes[1]:
        stack, top, bottom = _collapse_lines(stack, top, bottom, tolerance)
    collapsed = [np.ascontiguousarray(layer) for layer in np.dsplit(stack, len(layers))]
    return collapsed, Borders(left, top, right, bottom)


def _shown(pixels: Pixels) -> Pixels:
    return visible_words(pixels).view(np.uint8).reshape(pixels.shape)


def _is_uniform(lines: Pixels, tolerance: int) -> bool:
    return len(lines) > CENTRE and int(np.ptp(lines, axis=0).max()) <= tolerance


def _insets(lines: Pixels, first: int, last: int, tolerance: int) -> tuple[int, int]:
    """The lines before and after the longest run, which is sought between `first` and `last`."""
    start, end = _longest_run(lines[first:last], tolerance)
    if end - start < _SHORTEST_RUN:
        return 0, 0
    return first + start + _GUARD, len(lines) - first - end + _GUARD


def _longest_run(lines: Pixels, tolerance: int) -> tuple[int, int]:
    steps = np.maximum(lines[1:], lines[:-1]) - np.minimum(lines[1:], lines[:-1])
    breaks = np.flatnonzero(steps.max(axis=(1, 2), initial=0) > tolerance) + 1
    edges = np.concatenate([[0], breaks, [len(lines)]])
    longest = int(np.argmax(np.diff(edges)))
    start, end = int(edges[longest]), int(edges[longest + 1])
    # Small steps can add up to a gradient.
    return (start, end) if _is_uniform(lines[start:end], tolerance) else (0, 0)


def _collapse_lines(lines: Pixels, near: int, far: int, tolerance: int) -> tuple[Pixels, int, int]:
    middle = (near + len(lines) - far) // 2
    guarded_near = _guarded(lines, near, lines[middle], tolerance)
    guarded_far = _guarded(lines[::-1], far, lines[middle], tolerance)
    if guarded_near + guarded_far + CENTRE >= len(lines):
        return lines, near, far
    kept = [*range(guarded_near), *[middle] * CENTRE, *range(len(lines) - guarded_far, len(lines))]
    return lines[kept], guarded_near, guarded_far


def _guarded(lines: Pixels, border: int, centre: Pixels, tolerance: int) -> int:
    """The border, widened until its last line matches the centre."""
    limit = min(border + _WIDEST_GUARD, len(lines))
    while 0 < border < limit and np.abs(lines[border - 1] - centre.astype(int)).max() > tolerance:
        border += 1
    return border
