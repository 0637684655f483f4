"""The names that sprites have in an export."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from atlas_editor.errors import AtlasError
from atlas_editor.sources.image import SourceImage
from atlas_editor.sources.scan import is_image

_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class NameSettings:
    folders: bool = True
    extensions: bool = True
    prefix: str = ""


def split_extension(name: str) -> tuple[str, str]:
    """Only an image's extension counts: the frame v1.2/0003 has none."""
    dot = name.rfind(".") if is_image(name) else len(name)
    return name[:dot], name[dot:]


def export_names(images: Sequence[SourceImage], settings: NameSettings) -> dict[str, str]:
    """The exported name of each image, by its own."""
    owners: dict[str, SourceImage] = {}
    for image in images:
        name = _export_name(image, settings)
        if _UNWRITABLE.search(name):
            raise AtlasError(f"{name!r} has a character that no data file can hold. Rename it.")
        if (other := owners.setdefault(name, image)) is not image:
            raise AtlasError(
                f"{other.path or other.name} and {image.path or image.name} would both be named "
                f'"{name}". Rename one of them, or keep folders and extensions in names.'
            )
    return {image.name: name for name, image in owners.items()}


def _export_name(image: SourceImage, settings: NameSettings) -> str:
    name = image.name if settings.extensions else split_extension(image.name)[0]
    if not settings.folders:
        # A frame's number is no name by itself, so it keeps its clip's.
        name = "/".join(name.split("/")[-2 if image.hints.clip else -1 :])
    return settings.prefix + name
