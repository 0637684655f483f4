"""The packer's front door."""

from collections.abc import Sequence

from atlas_editor.geometry import Size
from atlas_editor.packing.grid import lay_out_grid
from atlas_editor.packing.lattice import Lattice
from atlas_editor.packing.model import Item, Layout, LayoutSettings
from atlas_editor.workers import Progress, silent


def lay_out(
    items: Sequence[Item],
    settings: LayoutSettings,
    kept_pages: Sequence[Size] = (),
    progress: Progress = silent,
) -> Layout:
    """Place items on as few and as small pages as the settings' heuristic finds.

    `kept_pages` are the sizes of the pages that pinned items lie on. They grow only if they must.
    """
    lattice = Lattice(settings)
    if settings.grid:
        return lay_out_grid(items, lattice)
    # Imported late, like every module with kernels: loading numba takes a quarter of a second.
    from atlas_editor.packing.rectangles import lay_out_rectangles

    return lay_out_rectangles(items, lattice, kept_pages, progress)
