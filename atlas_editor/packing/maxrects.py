"""One MaxRects pass over one page, in cells."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from atlas_editor.geometry import Size
from atlas_editor.packing import maxrects_kernels as kernels
from atlas_editor.packing.maxrects_kernels import HEIGHT, SMALLEST, WIDTH, Ints
from atlas_editor.packing.model import Heuristic


@dataclass(frozen=True, slots=True)
class Queue:
    """Items in the order they are to be placed."""

    indices: NDArray[np.intp]
    rows: Ints
    """One for each index, with the columns that the kernel names."""

    @classmethod
    def of(cls, table: Ints, indices: NDArray[np.intp]) -> "Queue":
        rows = table[indices]
        short_sides = np.minimum(rows[:, WIDTH], rows[:, HEIGHT])
        rows[:, SMALLEST] = np.minimum.accumulate(short_sides[::-1])[::-1]
        return cls(indices, rows)


@dataclass(frozen=True, slots=True)
class Fit:
    """What one pass put on a page."""

    queue: Queue
    rects: Ints
    """Left, top, right and bottom for each of the queue's items; zeros if it was left over."""
    count: int
    used: Size
    longest_item: Size
    area: int

    @property
    def complete(self) -> bool:
        return self.count == len(self.rects)

    @property
    def placed(self) -> NDArray[np.intp]:
        return self.queue.indices[self.rects[:, 2] > 0]

    @property
    def left_over(self) -> NDArray[np.intp]:
        return self.queue.indices[self.rects[:, 2] == 0]


def fill_page(queue: Queue, room: Size, heuristic: Heuristic, *, give_up: bool = False) -> Fit:
    """With `give_up`, the first item that does not fit ends the pass, and nothing counts."""
    items = len(queue.rows)
    capacity = 2 * items + 64
    while True:
        space = np.empty((4, capacity, 4), np.int32)
        space[kernels.FREE, 0] = 0, 0, *room
        rects, older = np.zeros((2, items, 4), np.int32)
        newest = np.zeros((4, max(room) + 1), np.int32)
        extent = np.array([1, 0, 0, 0, 0, 0], np.int64)
        count = kernels.fill(
            queue.rows, *room, int(heuristic), give_up, space, rects, newest, older, extent
        )
        if count >= 0:
            _, right, bottom, widest, tallest, area = extent.tolist()
            return Fit(queue, rects, count, Size(right, bottom), Size(widest, tallest), area)
        capacity *= 4
