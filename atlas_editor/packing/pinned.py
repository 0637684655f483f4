"""Pages on which some items already have their place."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from atlas_editor.geometry import Size
from atlas_editor.packing.lattice import Lattice
from atlas_editor.packing.maxrects import Fit, fill_page
from atlas_editor.packing.maxrects_kernels import GROUP, PIN_X, PIN_Y, Ints
from atlas_editor.packing.model import Heuristic
from atlas_editor.packing.shrink import Page
from atlas_editor.packing.strategy import Strategy

Indices = NDArray[np.intp]


def refill(
    table: Ints, items: Indices, homes: Indices, sizes: Sequence[Size], lattice: Lattice
) -> tuple[list[Page], Indices]:
    """The kept pages with all that they can take, and the items left for new pages.

    `homes` has each item's page, or -1. Items go home if they can, then to a gap on any page, and
    only then does a page grow. Whatever is placed is pinned in `table`.
    """
    groups = table[:, GROUP]
    page_of = np.where(table[:, PIN_X] >= 0, homes, -1)
    for number in range(len(sizes)):
        # A group goes where its pinned members are.
        homes = np.where((groups > 0) & np.isin(groups, groups[page_of == number]), number, homes)

    def offer(number: int, size: Size, guests: Indices, heuristic: Heuristic, grouped: bool) -> Fit:
        wanted = np.concatenate([np.flatnonzero(page_of == number), guests[page_of[guests] < 0]])
        queue = Strategy(heuristic).queue(table, wanted, grouped=grouped)
        queue.rows[queue.rows[:, PIN_X] >= 0, GROUP] = 0
        fit = fill_page(queue, lattice.room(size), heuristic)
        page_of[fit.placed] = number
        _pin(table, fit)
        return fit

    rounds = [
        (sizes, Heuristic.SHORT_SIDE),
        ([lattice.largest] * len(sizes), Heuristic.BOTTOM_LEFT),
    ]
    for at_home in (True, False):
        for limits, heuristic in rounds:
            for number, size in enumerate(limits):
                guests = items[homes[items] == number] if at_home else items
                if (page_of[guests] < 0).any():
                    offer(number, size, guests, heuristic, grouped=not at_home)
    pages = []
    for number, size in enumerate(sizes):
        page = Page.around(
            offer(number, lattice.largest, items[:0], Heuristic.AREA, False), lattice
        )
        # A page that changed size would change the UVs of every sprite on it.
        grown = Size(*map(max, size, page.size))
        pages.append(Page(grown if page.fit.count else page.size, page.fit))
    return pages, items[page_of[items] < 0]


def _pin(table: Ints, fit: Fit) -> None:
    rects = fit.rects[fit.rects[:, 2] > 0]
    table[fit.placed, :2] = rects[:, 2:] - rects[:, :2]
    table[fit.placed, PIN_X : PIN_Y + 1] = rects[:, :2]
