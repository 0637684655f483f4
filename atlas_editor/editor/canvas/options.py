"""How pages are looked at. None of this changes an export."""

from dataclasses import dataclass
from typing import NamedTuple


class Look(NamedTuple):
    """The options that a page's picture depends on."""

    channels: str = "rgba"
    """`rgba`, `alpha`, or `colour` with alpha ignored, which shows the bleed."""
    bilinear: bool = False
    mip_level: int = 0
    map_kind: str | None = None


@dataclass(frozen=True)
class ViewOptions:
    look: Look = Look()
    background: str | None = None
    """A colour, or None for the checkerboard."""
    toggled: frozenset[str] = frozenset()
    """The titles of the layers that are not as they are by default."""
