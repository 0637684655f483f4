"""A page as the bytes of a file."""

import io

import numpy as np
from PIL import Image

from atlas_editor.errors import AtlasError
from atlas_editor.pages.png import encode_png
from atlas_editor.pixels import Pixels, as_words, size_of

EXTENSIONS = {"png": "png", "png8": "png", "webp": "webp", "jpeg": "jpg"}
_WEBP_MAX_SIDE = 16_383


def encode(pixels: Pixels, image: str = "png", quality: int | None = None) -> bytes:
    if image == "png":
        return encode_png(pixels)
    picture, file = Image.fromarray(pixels), io.BytesIO()
    if image == "png8":
        _with_palette(pixels).save(file, "PNG")
    elif image == "jpeg":
        # Halved chroma would smear one sprite's colour into the next.
        picture.convert("RGB").save(file, "JPEG", quality=quality or 90, subsampling=0)
    elif max(picture.size) > _WEBP_MAX_SIDE:
        raise AtlasError(f"WebP cannot hold a page of {size_of(pixels)}. Lower --max-size.")
    elif quality is None:
        # `exact` keeps the colour that was bled under alpha 0. Here quality is only effort.
        picture.save(file, "WEBP", lossless=True, exact=True, quality=30, method=2)
    else:
        picture.save(file, "WEBP", quality=quality, exact=True)
    return file.getvalue()


def _with_palette(pixels: Pixels) -> Image.Image:
    """Exact where 256 colours are enough, if need be by giving up the bled ones."""
    for candidate in (pixels, pixels * (pixels[..., 3:] > 0)):
        if counted := Image.fromarray(candidate).getcolors(256):
            colours = np.array([colour for _, colour in counted], np.uint8)
            palette = np.sort(colours.view(np.uint32).ravel())
            indexed = Image.fromarray(
                np.searchsorted(palette, as_words(candidate)).astype(np.uint8)
            )
            indexed.putpalette(palette.tobytes(), "RGBA")
            return indexed
    return _quantised(pixels)


def _quantised(pixels: Pixels) -> Image.Image:
    """Clear pixels get an entry of their own, and solid ones stay solid."""
    reduced = Image.fromarray(pixels).quantize(255, Image.Quantize.FASTOCTREE)
    indices = np.array(reduced)
    palette = np.zeros((256, 4), np.uint8)
    found = np.array(reduced.getpalette("RGBA"), np.uint8).reshape(-1, 4)[:255]
    palette[: len(found)] = found
    palette[np.unique(indices[pixels[..., 3] == 255]), 3] = 255
    indices[pixels[..., 3] == 0] = 255
    indexed = Image.fromarray(indices)
    indexed.putpalette(palette.tobytes(), "RGBA")
    return indexed
