"""What a reader finds."""

import functools
import io
from dataclasses import dataclass, field

import numpy as np

from tests.support import art

_decode = functools.lru_cache(maxsize=8)(lambda data: art.load(io.BytesIO(data)))


def load(page):
    return _decode(page.read_bytes())


@dataclass
class Found:
    page: str
    pixels: np.ndarray
    """Upright, on the untrimmed canvas if the format knows one."""
    rotated: bool = False
    pivot: tuple | None = None
    """Fractions from the top left."""
    borders: tuple | None = None
    """Left, top, right, bottom."""
    original: tuple | None = None


@dataclass
class Played:
    frames: list
    milliseconds: list
    loop: bool | None = None


@dataclass
class Read:
    sprites: dict = field(default_factory=dict)
    clips: dict = field(default_factory=dict)

    def add(self, name, found):
        assert name not in self.sprites
        self.sprites[name] = found


def cut(page, rect, turns_back=0, canvas=None, offset=(0, 0)):
    """`rect` has the upright size, and `turns_back` counts quarter turns counterclockwise."""
    x, y, w, h = map(int, rect)
    across, down = (h, w) if turns_back else (w, h)
    pixels = np.rot90(load(page)[y : y + down, x : x + across], turns_back)
    assert pixels.shape[:2] == (h, w)
    width, height = map(int, canvas or (w, h))
    left, top = map(int, offset)
    whole = np.zeros((height, width, 4), np.uint8)
    whole[top : top + h, left : left + w] = pixels
    return Found(page.name, whole, bool(turns_back))
