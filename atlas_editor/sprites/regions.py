"""Sharing one place on a page between identical sprites."""

from collections.abc import Sequence
from dataclasses import dataclass

from atlas_editor.geometry import Size
from atlas_editor.sprites.sprite import Sprite


@dataclass(frozen=True, slots=True, eq=False)
class Region:
    """Pixels that are stored once, and the sprites that show them."""

    sprites: tuple[Sprite, ...]
    group: str | None
    """Regions with the same group belong on one page."""

    @property
    def sprite(self) -> Sprite:
        """The one whose pixels stand for all."""
        return self.sprites[0]

    @property
    def size(self) -> Size:
        return self.sprites[0].kept.size


def share_duplicates(sprites: Sequence[Sprite], groups: Sequence[str | None]) -> tuple[Region, ...]:
    """Regions in the order of their first sprites.

    Sharing never ties two groups together: each gets its own copy, and a sprite of no group
    takes whichever copy comes first.
    """
    first_group: dict[str, str] = {}
    for sprite, group in zip(sprites, groups, strict=True):
        if group is not None:
            first_group.setdefault(sprite.digest, group)
    sharing: dict[tuple[str, str | None], list[Sprite]] = {}
    for sprite, group in zip(sprites, groups, strict=True):
        key = sprite.digest, group or first_group.get(sprite.digest)
        sharing.setdefault(key, []).append(sprite)
    return tuple(Region(tuple(same), group) for (_, group), same in sharing.items())
