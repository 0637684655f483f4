"""What Pillow leaves undone for PNG: checksums, and transparent colours at odd bit depths."""

import io
import struct
import zlib

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from atlas_editor.errors import AtlasError
from atlas_editor.geometry import Size
from atlas_editor.pixels import Pixels

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH_AT = 24
_WORD = struct.Struct(">I")
# Deflate shrinks data by at most 1032 to 1, and a pixel takes at least one bit.
_MOST_PIXELS_A_BYTE = 1032 * 8


def checked_size(data: bytes) -> Size:
    """The size in the header, once the pixel data is known to be all there and unharmed."""
    view, at, compressed = memoryview(data), len(SIGNATURE), 0
    while (kind := data[at + 4 : at + 8]) != b"IEND":
        end = at + 8 + (_WORD.unpack_from(data, at)[0] if len(kind) == 4 else 0)
        if end + 4 > len(data):
            raise AtlasError("is cut off: the PNG ends early. Save or copy it again.")
        if kind == b"IDAT":
            compressed += end - at
            if zlib.crc32(view[at + 4 : end]) != _WORD.unpack_from(data, end)[0]:
                raise AtlasError("is damaged: a checksum is wrong. Save or copy it again.")
        at = end + 4
    size = Size(*struct.unpack_from(">II", data, 16))
    if size.area > compressed * _MOST_PIXELS_A_BYTE:
        raise AtlasError(f"is damaged: it claims to be {size}, but holds too little for that.")
    return size


def has_odd_colour_key(image: Image.Image, data: bytes) -> bool:
    keyed = "transparency" in image.info and image.mode not in ("P", "1")
    return keyed and data[_DEPTH_AT] != 8


def with_colour_key(image: Image.Image, data: bytes) -> Pixels:
    """Pillow narrows or widens such samples to 8 bits, and then they no longer match the key."""
    depth = data[_DEPTH_AT]
    samples = np.atleast_3d(np.asarray(image)).astype(np.uint16)
    if image.mode == "RGB":
        samples = (samples << 8 | _low_bytes(data)).astype(np.uint16)
    key = np.atleast_1d(image.info["transparency"])
    if depth < 8:
        key = key * (255 // (2**depth - 1)) if key.max() < 2**depth else key
    pixels = np.empty((image.height, image.width, 4), np.uint8)
    pixels[..., :3] = samples >> 8 if depth == 16 else samples
    pixels[..., 3] = 255 * (samples != key).any(axis=2)
    return pixels


def _low_bytes(data: bytes) -> NDArray[np.uint8]:
    # Told that the byte order is the other one, Pillow keeps the other half of each sample.
    with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
        image.tile = [tile._replace(args="RGB;16L") for tile in image.tile]
        return np.asarray(image)
