"""A MaxRects page that rectangles come to and go from, one at a time."""

import numpy as np

from atlas_editor.geometry import Rect, Size
from atlas_editor.packing import maxrects_kernels as kernels
from atlas_editor.packing.maxrects_kernels import FREE, Ints
from atlas_editor.packing.model import Heuristic


class MaxRectsPage:
    """The free list is exact at all times: a size is refused only when no free place holds it."""

    def __init__(self, size: Size, heuristic: Heuristic = Heuristic.SHORT_SIDE) -> None:
        if heuristic is Heuristic.CONTACT_POINT:
            raise ValueError("contact-point needs all of a page's rectangles in one pass")
        self.size = size
        self._heuristic = heuristic
        self._newest = np.zeros((4, max(size) + 1), np.int32)
        self.clear()

    def clear(self) -> None:
        self._used: set[Rect] = set()
        self._free = np.array([[0, 0, *self.size]], np.int32)

    @property
    def free(self) -> list[Rect]:
        """The maximal free rectangles."""
        return sorted(
            Rect(x, y, right - x, bottom - y) for x, y, right, bottom in self._free.tolist()
        )

    def add(self, size: Size, *, may_rotate: bool = False) -> Rect | None:
        """The place taken, with its sides swapped if it was turned; None if there is none."""
        if min(size) < 1:
            raise ValueError(f"a rectangle of {size} has no area")
        return self._place(size, may_rotate, -1, -1)

    def occupy(self, rect: Rect) -> None:
        """Take a given place, which must be free."""
        if not _holding(self._free, rect).any():
            raise ValueError(f"{rect} is not free")
        self._place(rect.size, False, rect.x, rect.y)

    def remove(self, rect: Rect) -> None:
        from atlas_editor.packing.release_kernel import release

        self._used.remove(rect)
        used = np.array(list(self._used), np.int32).reshape(-1, 4)
        count, capacity = -1, len(self._free) + 64
        while count < 0:
            capacity *= 2
            space = np.empty((4, capacity, 4), np.int32)
            space[FREE, 0] = 0, 0, *self.size
            count = release(space, used, self._free, rect.x, rect.y, rect.right, rect.bottom)
        self._free = space[FREE, :count].copy()

    def _place(self, size: Size, may_rotate: bool, x: int, y: int) -> Rect | None:
        item = np.array([[*size, may_rotate, 0, x, y, 1]], np.int32)
        # One cut makes at most four pieces of each free rectangle.
        space = np.empty((4, 5 * len(self._free) + 4, 4), np.int32)
        space[FREE, : len(self._free)] = self._free
        placed, older = np.zeros((2, 1, 4), np.int32)
        extent = np.array([len(self._free), 0, 0, 0, 0, 0], np.int64)
        if not kernels.fill(
            item, *self.size, int(self._heuristic), True, space, placed, self._newest, older, extent
        ):
            return None
        self._free = space[FREE, : extent[0]].copy()
        left, top, right, bottom = placed[0].tolist()
        rect = Rect(left, top, right - left, bottom - top)
        self._used.add(rect)
        return rect


def _holding(free: Ints, rect: Rect) -> np.ndarray:
    before = free[:, :2] <= (rect.x, rect.y)
    return np.asarray((before & (free[:, 2:] >= (rect.right, rect.bottom))).all(axis=1))
