"""Decoding raster files to 8-bit RGBA. Gamma and profiles are ignored, as engines ignore them.

Errors here are the end of a sentence that starts with the file's name.
"""

import io
from collections.abc import Iterator
from itertools import islice
from posixpath import splitext
from weakref import WeakValueDictionary

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from atlas_editor.errors import AtlasError
from atlas_editor.geometry import Size
from atlas_editor.hashing import digest
from atlas_editor.limits import MAX_SIDE, MAX_SPRITES
from atlas_editor.pixels import Pixels, from_image
from atlas_editor.project.rules import Rule
from atlas_editor.sources import png
from atlas_editor.sources.image import SourceImage
from atlas_editor.sources.layers import apng_layers, flatten, gif_layers

# By content, since files are often misnamed. TGA has no signature, so it is tried last.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PSD", "TGA")
# Browsers show a frame that has no time for this long.
_UNTIMED_MILLISECONDS = 100
_LFS_POINTER = b"version https://git-lfs"
_TOO_LARGE = f"Images may have at most {MAX_SIDE:,} pixels a side: scale it down or cut it up."
_in_use: WeakValueDictionary[str, Pixels] = WeakValueDictionary()

# Pillow's own guard is a little stricter than our limit, which `check_size` enforces.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_SIDE**2)


def decode(name: str, path: str, data: bytes) -> tuple[SourceImage, ...]:
    """One image, or the frames of an animation, named NAME/0000 and so on."""
    if not data:
        raise AtlasError("is empty. Save it again.")
    if data.startswith(_LFS_POINTER):
        raise AtlasError("is a Git LFS pointer, not the image. Run `git lfs pull`.")
    try:
        if data.startswith(png.SIGNATURE) and (plain := _plain_png(data)) is not None:
            return (SourceImage(name, plain, path),)
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            check_size(Size(*image.size))
            if image.format in ("JPEG", "MPO"):
                _check_jpeg_length(Size(*image.size), data)
            if frames := _animation(image, data):
                return _clip(name, path, image, frames)
            return (SourceImage(name, _still(image, data), path),)
    except AtlasError:
        raise
    except Image.DecompressionBombError:
        raise AtlasError(f"is too large. {_TOO_LARGE}") from None
    except UnidentifiedImageError:
        raise AtlasError(
            "is not an image of a kind that can be read. Save it as a PNG, or exclude it."
        ) from None
    except MemoryError:
        raise AtlasError("does not fit in memory. Close other programs or scale it down.") from None
    except Exception as problem:  # Pillow's decoders raise almost anything on damaged data.
        raise AtlasError(f"is cut off or damaged ({problem}). Save it again.") from None


def _plain_png(data: bytes) -> Pixels | None:
    """Copies of a file are common, as held frames or as links. They share one decoding."""
    key = digest(data)
    if (pixels := _in_use.get(key)) is None:
        check_size(png.claimed_size(data))
        if (pixels := png.plain_pixels(data)) is not None:
            _in_use[key] = pixels
    return pixels


def check_size(size: Size) -> None:
    if max(size) > MAX_SIDE:
        raise AtlasError(f"is {size}. {_TOO_LARGE}")


def _check_jpeg_length(size: Size, data: bytes) -> None:
    """The decoder would make up the rest in grey. Each block of 8×8 takes at least one bit."""
    if size.area > len(data) * 8 * 8 * 8:
        raise AtlasError(f"is damaged: it claims to be {size}, but holds too little for that.")


def _still(image: Image.Image, data: bytes) -> Pixels:
    if image.format == "PNG" and png.has_odd_colour_key(image, data):
        return png.with_colour_key(image, data)
    image.load()
    if "exif" in image.info:
        ImageOps.exif_transpose(image, in_place=True)
    return rgba_pixels(image)


def rgba_pixels(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):
        # Converting would clip 16-bit grey, where it must be scaled.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    elif image.mode == "F":
        image = Image.fromarray((np.asarray(image).clip(0, 1) * 255 + 0.5).astype(np.uint8))
    return from_image(image)


def _animation(image: Image.Image, data: bytes) -> list[tuple[Pixels, float]]:
    """Each frame with its milliseconds; nothing for a still image."""
    size, count = Size(*image.size), getattr(image, "n_frames", 1) if image.format != "GIF" else 0
    if image.format == "WEBP" and count > 1:
        _check_frames(count, size)
        return list(_webp_frames(image, count))
    if image.format == "GIF":
        layers = list(islice(gif_layers(data), MAX_SPRITES + 1))
        # Browsers take a GIF's shortest time for none, so that is how its artist saw it.
        layers = [one._replace(milliseconds=0) if one.milliseconds <= 10 else one for one in layers]
        if len(layers) < 2:
            return []
    elif image.format == "PNG" and count > 1:
        layers = list(apng_layers(data))
    else:
        return []
    width = max(size.width, *(layer.rect.right for layer in layers))
    size = Size(width, max(size.height, *(layer.rect.bottom for layer in layers)))
    _check_frames(len(layers), size)
    return list(flatten(layers, size, _layer_pixels))


def _check_frames(count: int, size: Size) -> None:
    check_size(size)
    if count > MAX_SPRITES or count * size.area > MAX_SIDE**2:
        raise AtlasError(
            f"has {count:,} frames of {size}, which is more than one image may hold. "
            "Shorten it or scale it down."
        )


def _webp_frames(image: Image.Image, count: int) -> Iterator[tuple[Pixels, float]]:
    for index in range(count):
        image.seek(index)
        image.load()
        yield rgba_pixels(image), image.info["duration"]


def _layer_pixels(file: bytes) -> Pixels:
    if file.startswith(png.SIGNATURE) and (plain := png.plain_pixels(file)) is not None:
        return plain
    with Image.open(io.BytesIO(file), formats=("PNG", "GIF")) as image:
        return _still(image, file)


def _clip(
    name: str, path: str, image: Image.Image, frames: list[tuple[Pixels, float]]
) -> tuple[SourceImage, ...]:
    # A GIF counts repeats and says nothing to play once; the others count plays. 0 is for ever.
    loop = "loop" in image.info if image.format == "GIF" else image.info.get("loop") != 1
    hints = Rule(clip=splitext(name)[0], loop=loop)
    return tuple(
        SourceImage(
            f"{hints.clip}/{n:04}", pixels, path, hints, time or _UNTIMED_MILLISECONDS, holder=name
        )
        for n, (pixels, time) in enumerate(frames)
    )
