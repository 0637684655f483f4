"""Companion maps: hero_n.png lies where hero.png does, on a page of its own."""

from collections.abc import Mapping, Sequence

from atlas_editor.errors import AtlasError
from atlas_editor.sources.image import SourceImage
from atlas_editor.sprites.names import split_extension

# What a map's page shows for a sprite that has no such map: a flat surface, and no light.
NEUTRAL = {"normal": (128, 128, 255, 255), "emission": (0, 0, 0, 255)}


def pair_maps(
    images: Sequence[SourceImage], suffixes: Mapping[str, str]
) -> list[tuple[SourceImage, dict[str, SourceImage]]]:
    """Each sprite with its maps by kind. A suffixed file that has no base is a sprite itself."""
    if not suffixes:
        return [(image, {}) for image in images]
    by_stem = {split_extension(image.name)[0]: image for image in images}
    paired = []
    for image in images:
        stem = split_extension(image.name)[0]
        maps = {
            kind: by_stem[stem + end] for kind, end in suffixes.items() if stem + end in by_stem
        }
        for companion in maps.values():
            if companion.size != image.size:
                raise AtlasError(
                    f"{companion.name} is {companion.size}, but it is a map of {image.name}, "
                    f"which is {image.size}. Give both one size."
                )
        paired.append((image, maps))
    taken = {companion for _, maps in paired for companion in maps.values()}
    return [(image, maps) for image, maps in paired if image not in taken]
