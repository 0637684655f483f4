"""From an image file to what it holds."""

from atlas_editor.errors import AtlasError
from atlas_editor.files import read_bytes
from atlas_editor.hashing import digest
from atlas_editor.sources.decode import decode
from atlas_editor.sources.image import Decoded, SourceImage
from atlas_editor.sources.ninepatch import read_ninepatch
from atlas_editor.sources.scan import SourceFile


def load(file: SourceFile) -> Decoded:
    data = read_bytes(file.path)
    try:
        images, notes = _images(file, data)
    except AtlasError as problem:
        raise AtlasError(f"{file.path} {problem}") from None
    return Decoded(images, digest(data), tuple(f"{file.name} {note}" for note in notes))


def _images(file: SourceFile, data: bytes) -> tuple[tuple[SourceImage, ...], list[str]]:
    name, path = file.name, file.stamp.path
    if name.lower().endswith(".svg"):
        from atlas_editor.sources.svg import read_svg

        return (read_svg(name, path, data),), []
    images = decode(name, path, data)
    if name.lower().endswith(".9.png") and len(images) == 1:
        image, notes = read_ninepatch(images[0])
        return (image,), notes
    return images, []
