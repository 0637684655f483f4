"""Laying out a tile set: equal cells, row by row, in the caller's order."""

from collections.abc import Sequence

from atlas_editor.geometry import Size
from atlas_editor.packing.lattice import Lattice
from atlas_editor.packing.model import Item, Layout, Placement


def lay_out_grid(items: Sequence[Item], lattice: Lattice) -> Layout:
    room = lattice.room(lattice.largest)
    sizes = [Size(*map(lattice.footprint, item.size)) for item in items]
    fitting = [i for i, size in enumerate(sizes) if size[0] <= room[0] and size[1] <= room[1]]
    placements: list[Placement | None] = [None] * len(items)
    if not fitting:
        return Layout((), tuple(placements), ())
    cell = Size(max(sizes[i].width for i in fitting), max(sizes[i].height for i in fitting))
    most_columns, most_rows = room.width // cell.width, room.height // cell.height

    def page_with(columns: int, count: int) -> Size:
        return lattice.page_for(
            Size(columns * cell.width, -(-count // columns) * cell.height), cell
        )

    pages: list[Size] = []
    contents = []
    for start in range(0, len(fitting), most_columns * most_rows):
        tiles = fitting[start : start + most_columns * most_rows]
        options = range(min(most_columns, len(tiles)), -(-len(tiles) // most_rows) - 1, -1)
        sized = {columns: page_with(columns, len(tiles)) for columns in options}
        columns = min(sized, key=lambda option: (sized[option].area, max(sized[option])))
        for slot, index in enumerate(tiles):
            x, y = slot % columns * cell.width, slot // columns * cell.height
            placements[index] = Placement(len(pages), lattice.position(x), lattice.position(y))
        pages.append(sized[columns])
        contents.append(tuple(tiles))
    return Layout(tuple(pages), tuple(placements), tuple(contents))
