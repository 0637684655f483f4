"""What the packer takes and gives."""

from dataclasses import dataclass
from enum import IntEnum

from atlas_editor.geometry import Orientation, Rect, Size

UPRIGHT_ONLY = (Orientation.UPRIGHT,)


class Heuristic(IntEnum):
    SHORT_SIDE = 0
    LONG_SIDE = 1
    AREA = 2
    BOTTOM_LEFT = 3
    CONTACT_POINT = 4

    @classmethod
    def named(cls, name: str) -> "Heuristic":
        return cls[name.upper().replace("-", "_")]


@dataclass(frozen=True, slots=True)
class Placement:
    """Where an item lies, in pixels from the top left of its page."""

    page: int
    x: int
    y: int
    orientation: Orientation = Orientation.UPRIGHT

    def rect(self, upright_size: Size) -> Rect:
        return Rect(self.x, self.y, *self.orientation.of(upright_size))


@dataclass(frozen=True, slots=True)
class Item:
    size: Size
    orientations: tuple[Orientation, ...] = UPRIGHT_ONLY
    """Upright first. For a rectangle, only one more that is a quarter turn can matter."""
    group: str | None = None
    """Items with the same group stay on one page, if one page can hold them."""
    pinned: Placement | None = None
    home: int | None = None
    """The page to try first, for an item that had a place and no longer fits it."""


@dataclass(frozen=True, slots=True)
class LayoutSettings:
    heuristic: str = "best"
    max_size: Size = Size(2048, 2048)
    padding: int = 2
    """The least gap between two items. With `align`, it is rounded up to a multiple of that."""
    border: int = 0
    align: int = 1
    size_multiple: int = 1
    power_of_two: bool = False
    square: bool = False
    fixed_size: bool = False
    grid: bool = False


@dataclass(frozen=True, slots=True)
class Layout:
    pages: tuple[Size, ...]
    placements: tuple[Placement | None, ...]
    """One for each item, in the caller's order. None for an item that is larger than a page."""
    contents: tuple[tuple[int, ...], ...]
    """For each page, the indices of its items in the order they were placed."""
    split_groups: frozenset[str] = frozenset()
    """Groups that no single page could hold."""

    @property
    def pixels(self) -> int:
        return sum(page.area for page in self.pages)
