"""Finding the smallest page for a set of items that is known to fit one."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from atlas_editor.geometry import Size
from atlas_editor.packing.lattice import LONGEST_ASPECT, Lattice
from atlas_editor.packing.maxrects import Fit, Queue, fill_page
from atlas_editor.packing.maxrects_kernels import HEIGHT, TURNS, WIDTH, Ints
from atlas_editor.packing.model import Heuristic
from atlas_editor.packing.strategy import Strategy

# Multiples of this fall evenly over 0 to 1, however many of them are taken.
_GOLDEN = (math.sqrt(5) - 1) / 2
_BISECTIONS = 5


@dataclass(frozen=True, slots=True)
class Page:
    size: Size
    fit: Fit

    @classmethod
    def around(cls, fit: Fit, lattice: Lattice) -> "Page":
        return cls(lattice.page_for(fit.used, fit.longest_item), fit)

    @property
    def cost(self) -> tuple[int, int]:
        return self.size.area, max(self.size)


def shrink(
    page: Page,
    table: Ints,
    lattice: Lattice,
    strategies: Sequence[Strategy],
    tries: int,
    tick: Callable[[], None],
) -> Page:
    """The best of `page` and of so many pairings of a strategy with a width.

    A try asks only whether the items fit a page smaller than the best so far, which most often
    fails in one pass. Only a success is worth bisecting further. `tick` may raise to cancel.
    """
    if lattice.settings.fixed_size:
        return page
    items = page.fit.placed
    queues: dict[Strategy, Queue] = {}
    for strategy, width in _pairings(strategies, table[items], page, lattice, tries):
        tick()
        if strategy not in queues:
            queues[strategy] = strategy.queue(table, items)
        page = _improve(page, queues[strategy], strategy.heuristic, width, lattice)
    return page


def _pairings(
    strategies: Sequence[Strategy], rows: Ints, page: Page, lattice: Lattice, tries: int
) -> Iterator[tuple[Strategy, int]]:
    """Widths are in cells, and 0 stands for a square."""
    if lattice.settings.square:
        yield from ((strategy, 0) for strategy in strategies[:tries])
        return
    edges, spread = _widths(rows, page.fit.area, lattice)
    likely = strategies[: max(1, tries // (4 * len(edges)))]
    pairings = dict.fromkeys((strategy, width) for strategy in likely for width in edges)
    for attempt in range(tries):
        width = spread[0] * (spread[1] / spread[0]) ** ((0.5 + attempt * _GOLDEN) % 1)
        pairings[strategies[attempt % len(strategies)], _offered(round(width), lattice)] = None
    yield from pairings


def _widths(rows: Ints, area: int, lattice: Lattice) -> tuple[list[int], tuple[float, float]]:
    """The widths that are often just right, and the range that all others are drawn from."""
    room = lattice.room(lattice.largest)
    turns = rows[:, TURNS] > 0
    short, long = np.sort(rows[:, [WIDTH, HEIGHT]]).T
    narrowest = max(int(np.where(turns, short, rows[:, WIDTH]).max()), -(-area // room.height))
    widest_item = int(np.where(turns, long, rows[:, WIDTH]).max())
    tallest_item = int(np.where(turns, long, rows[:, HEIGHT]).max())
    low = max(narrowest, min(math.sqrt(area / LONGEST_ASPECT), area / tallest_item))
    high = max(low, min(room.width, max(math.sqrt(area * LONGEST_ASPECT), widest_item)))
    # A limit is most often a power of two, and a larger limit must not lose what it found.
    powers = [lattice.room(Size(1 << bits, 0)).width for bits in range(15)]
    slack = 2 if lattice.settings.power_of_two else 1
    edges = {width for width in (*powers, widest_item, room.width) if low <= width <= high * slack}
    return sorted({_offered(width, lattice) for width in (*edges, math.ceil(low))}), (low, high)


def _offered(width: int, lattice: Lattice) -> int:
    """The width in cells of the narrowest allowed page that has at least `width`."""
    return lattice.room(Size(min(lattice.side_for(width), lattice.largest.width), 0)).width


def _improve(page: Page, queue: Queue, heuristic: Heuristic, width: int, lattice: Lattice) -> Page:
    # Heights in cells: `low` cannot work, and `high` is the most that would beat the page.
    low = (page.fit.area - 1) // width if width else math.isqrt(page.fit.area - 1)
    height = high = _height_to_beat(page, width, lattice)
    for _ in range(_BISECTIONS + 2):
        if height <= low:
            break
        fit = fill_page(queue, Size(width or height, height), heuristic, give_up=True)
        if fit.complete:
            page = min(page, Page.around(fit, lattice), key=lambda candidate: candidate.cost)
            high = min(height - 1, _height_to_beat(page, width, lattice))
        else:
            low = height
        if high <= low:
            break
        height = min(high, lattice.room(Size(0, lattice.side_for((low + high + 1) // 2))).height)
    return page


def _height_to_beat(page: Page, width: int, lattice: Lattice) -> int:
    if not width:
        return lattice.room(Size(0, lattice.side_at_most(page.size.height - 1))).height
    side = lattice.side_for(width)
    # At equal area, a squarer page is better.
    tallest = (page.size.area - (max(side, page.size.area / side) >= max(page.size))) // side
    return lattice.room(Size(0, lattice.side_at_most(min(tallest, lattice.largest.height)))).height
