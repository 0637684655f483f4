"""From a palette's indices to pixels. Pillow would hold the GIL, and numpy widen every index."""

import numpy as np
from numpy.typing import NDArray

from atlas_editor.kernels import kernel
from atlas_editor.pixels import Words


@kernel("void(const u1[::1], u4[::1], u4[::1])")
def look_up(indices: NDArray[np.uint8], palette: Words, words: Words) -> None:
    for at in range(len(indices)):
        words[at] = palette[indices[at]]
