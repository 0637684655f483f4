"""Giving a rectangle back to a MaxRects page."""

from numba import njit

from atlas_editor.packing.maxrects_kernels import FREE, Ints, any_holds, cut, put


@njit("i8(i4[:, :, ::1], i4[:, ::1], i4[:, ::1], i8, i8, i8, i8)", nogil=True, cache=True)
def release(
    space: Ints, used: Ints, old: Ints, left: int, top: int, right: int, bottom: int
) -> int:
    """Turn `space`, which holds the whole page, into the free list, and return its length.

    Every free rectangle that is new overlaps the one given back. So the page is cut by all that
    is still `used` (rows of x, y, width, height), keeping only such rectangles, which are few.
    """
    free, count = space[FREE], 1
    for row in range(len(used)):
        x, y = used[row, 0], used[row, 1]
        count = cut(space, count, x, y, x + used[row, 2], y + used[row, 3], 1)
        if count < 0:
            return -1
        for at in range(count - 1, -1, -1):
            if (
                free[at, 0] >= right
                or free[at, 1] >= bottom
                or free[at, 2] <= left
                or free[at, 3] <= top
            ):
                count -= 1
                put(free, at, free[count, 0], free[count, 1], free[count, 2], free[count, 3])
    new_count = count
    if count + len(old) > len(free):
        return -1
    for row in range(len(old)):
        if not any_holds(free, 0, new_count, old[row, 0], old[row, 1], old[row, 2], old[row, 3]):
            put(free, count, old[row, 0], old[row, 1], old[row, 2], old[row, 3])
            count += 1
    return count
