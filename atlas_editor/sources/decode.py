"""Decoding raster files to 8-bit RGBA. Gamma and profiles are ignored, as engines ignore them.

Errors here are the end of a sentence that starts with the file's name.
"""

import io
from posixpath import splitext

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from atlas_editor.errors import AtlasError
from atlas_editor.geometry import Size
from atlas_editor.limits import MAX_SIDE, MAX_SPRITES
from atlas_editor.pixels import Pixels
from atlas_editor.project.rules import Rule
from atlas_editor.sources import png
from atlas_editor.sources.image import SourceImage

# By content, since files are often misnamed. TGA has no signature, so it is tried last.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF", "PSD", "TGA")
_ANIMATED = ("PNG", "GIF", "WEBP")
_LFS_POINTER = b"version https://git-lfs"
_TOO_LARGE = f"Images may have at most {MAX_SIDE:,} pixels a side: scale it down or cut it up."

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
        if data.startswith(png.SIGNATURE):
            check_size(png.checked_size(data))
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            check_size(Size(*image.size))
            if image.format in _ANIMATED and getattr(image, "is_animated", False):
                return _frames(name, path, image)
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


def check_size(size: Size) -> None:
    if max(size) > MAX_SIDE:
        raise AtlasError(f"is {size}. {_TOO_LARGE}")


def _still(image: Image.Image, data: bytes) -> Pixels:
    if image.format == "PNG" and png.has_odd_colour_key(image, data):
        return png.with_colour_key(image, data)
    image.load()
    if "exif" in image.info:
        ImageOps.exif_transpose(image, in_place=True)
    return _rgba(image)


def _rgba(image: Image.Image) -> Pixels:
    if image.mode.startswith("I"):
        # Converting would clip 16-bit grey, where it must be scaled.
        image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
    elif image.mode == "F":
        image = Image.fromarray((np.asarray(image).clip(0, 1) * 255 + 0.5).astype(np.uint8))
    if image.mode != "RGBA":
        image = image.convert("RGBA")
    return np.frombuffer(image.tobytes(), np.uint8).reshape(image.height, image.width, 4)


def _frames(name: str, path: str, image: Image.Image) -> tuple[SourceImage, ...]:
    count = getattr(image, "n_frames", 1)
    if count > MAX_SPRITES or count * image.width * image.height > MAX_SIDE**2:
        raise AtlasError(
            f"has {count:,} frames of {Size(*image.size)}, which is more than one image may "
            "hold. Shorten it or scale it down."
        )
    clip = splitext(name)[0]
    # 0 is for ever. A GIF that plays once says nothing.
    hints = Rule(clip=clip, loop=image.info.get("loop", 1) != 1)
    # An APNG may start with a still picture for viewers that cannot animate.
    first = 1 if image.info.get("default_image") else 0
    frames = []
    for index in range(first, count):
        image.seek(index)
        pixels = _rgba(image)
        time = image.info.get("duration") or None
        frames.append(SourceImage(f"{clip}/{index - first:04}", pixels, path, hints, time))
    return tuple(frames)
