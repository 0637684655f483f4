"""Spreading items over pages with one heuristic, or searching for the best way to.

Every search is bounded by a count of passes that follows from the number of items, so the result
depends on neither the clock nor the number of threads.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from atlas_editor.packing.lattice import Lattice
from atlas_editor.packing.maxrects import Fit, fill_page
from atlas_editor.packing.maxrects_kernels import GROUP, HEIGHT, WIDTH, Ints
from atlas_editor.packing.model import Heuristic
from atlas_editor.packing.shrink import Page, shrink
from atlas_editor.packing.strategy import Strategy, all_strategies
from atlas_editor.workers import Progress, parallel_map

Indices = NDArray[np.intp]
_STEP = "Laying out"
_LANES = 2
# A full page with less room to spare than this is not worth shrinking.
_TIGHT = 0.985


def search(table: Ints, items: Indices, lattice: Lattice, progress: Progress) -> list[Page]:
    """Pages for items that each fit an empty page, as does each of their groups."""
    if not len(items):
        return []
    if lattice.settings.heuristic != "best":
        return _single(Heuristic.named(lattice.settings.heuristic), table, items, lattice)

    def run(heuristic: Heuristic | None) -> list[Page]:
        if heuristic is None:
            return _fullest_first(table, items, lattice, progress)
        return _single(heuristic, table, items, lattice)

    slowest_first = [None, *reversed(Heuristic)]
    pages = min(parallel_map(run, slowest_first, progress, _STEP), key=_cost)
    return _tighten(pages, table, lattice, progress)


def _cost(pages: Sequence[Page]) -> tuple[int, int]:
    return len(pages), sum(page.size.area for page in pages)


def _passes(items: int, effort: float, least: int, most: int) -> int:
    """How many passes an effort buys. One pass takes time as the 1.5th power of its items."""
    return max(least, min(most, int(effort / items**1.5)))


def _single(heuristic: Heuristic, table: Ints, items: Indices, lattice: Lattice) -> list[Page]:
    strategies = [Strategy(heuristic)]
    pages = _spread(strategies, table, items, lattice)
    tries = _passes(pages[-1].fit.count, 40_000, 1, 12)
    return [*pages[:-1], shrink(pages[-1], table, lattice, strategies, tries)]


def _fullest_first(table: Ints, items: Indices, lattice: Lattice, progress: Progress) -> list[Page]:
    strategies = all_strategies(table)[: _passes(len(items), 1_000_000, 2, 60)]
    pages = _spread(strategies, table, items, lattice)
    tries = _passes(pages[-1].fit.count, 40_000, 1, 12)
    return [*pages[:-1], shrink(pages[-1], table, lattice, strategies, tries)]


def _spread(
    strategies: Sequence[Strategy], table: Ints, items: Indices, lattice: Lattice
) -> list[Page]:
    """Fill page after page, each by whichever strategy gets the most on it."""
    pages = []
    while len(items):
        fit = _fullest(strategies, table, items, lattice)
        pages.append(Page.around(fit, lattice))
        items = fit.left_over
    return pages


def _fullest(strategies: Sequence[Strategy], table: Ints, items: Indices, lattice: Lattice) -> Fit:
    room = lattice.room(lattice.largest)
    rows = table[items].astype(np.int64)
    # Placing groups in a row packs worse, and is not needed where all fit one page.
    may_all_fit = rows[:, GROUP].any() and (rows[:, WIDTH] * rows[:, HEIGHT]).sum() <= room.area
    fits = []
    for strategy in strategies:
        if may_all_fit:
            fit = fill_page(strategy.queue(table, items), room, strategy.heuristic, give_up=True)
            if fit.complete:
                return fit
        fit = fill_page(strategy.queue(table, items, grouped=True), room, strategy.heuristic)
        if fit.complete:
            return fit
        fits.append(fit)
    fullest = max(fits, key=lambda fit: fit.area)
    if fullest.count:
        return fullest
    # Only groups are left, and they need the strategy that they were shown to fit by.
    return fill_page(GROUP_PROOF.queue(table, items, grouped=True), room, GROUP_PROOF.heuristic)


GROUP_PROOF = Strategy(Heuristic.BOTTOM_LEFT)


def _tighten(pages: list[Page], table: Ints, lattice: Lattice, progress: Progress) -> list[Page]:
    """Shrink every page that has room to spare, in lanes that can run side by side."""
    loose = [
        number
        for number, page in enumerate(pages)
        if page.fit.area < _TIGHT * lattice.room(page.size).area or page is pages[-1]
    ]
    strategies = all_strategies(table)

    def run(job: tuple[int, int]) -> Page:
        page, lane = pages[job[0]], job[1]
        # A page of very many items packs tightly at the first try, so more buy next to nothing.
        effort = 1_000_000 if page.fit.count < 1000 else 250_000
        tries = _passes(page.fit.count, effort, 2, 240) // len(loose)
        return shrink(page, table, lattice, strategies[lane::_LANES], tries) if tries else page

    jobs = [(number, lane) for number in loose for lane in range(_LANES)]
    tightened = list(pages)
    for (number, _), page in zip(jobs, parallel_map(run, jobs, progress, _STEP), strict=True):
        tightened[number] = min(tightened[number], page, key=lambda candidate: candidate.cost)
    return tightened
