"""What Pillow leaves undone for PNG: checking that it is whole, and odd transparent colours."""

import io
import struct

import deflate
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from atlas_editor.errors import AtlasError
from atlas_editor.geometry import Size
from atlas_editor.pixels import Pixels, from_image
from atlas_editor.sources.palette_kernel import look_up

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DEPTH_AT = 24
_WORD = struct.Struct(">I")
# Deflate shrinks data by at most 1032 to 1.
_DEFLATE_RATIO = 1032
_MODES = {0: "L", 2: "RGB", 3: "P", 4: "LA", 6: "RGBA"}
# By colour type and depth: the mode that Pillow unpacks to, and its name for the rows' layout.
_USUAL = {
    **{(colour, 8): (mode, mode) for colour, mode in _MODES.items()},
    **{(3, depth): ("P", f"P;{depth}") for depth in (1, 2, 4)},
    (2, 16): ("RGB", "RGB;16B"),
    (4, 16): ("RGBA", "LA;16B"),
    (6, 16): ("RGBA", "RGBA;16B"),
}
_PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT")
_UNUSUAL_CHUNKS = (b"acTL", b"eXIf", b"CgBI")


def claimed_size(data: bytes) -> Size:
    return Size(*struct.unpack_from(">II", data, 16))


def plain_pixels(data: bytes) -> Pixels | None:
    """Checks that all the pixels are there. Decodes the usual kinds, and gives None for the rest.

    Pillow would fill missing rows with black and say nothing. Only inflating shows that they are
    missing, and libdeflate does it so much faster that the checked way is also the quicker one.
    """
    chunks = _chunks(data)
    width, height, depth, colour, _, _, interlaced = struct.unpack_from(">IIBBBBB", data, 16)
    compressed = b"".join(chunks.get(b"IDAT", ()))
    needed = height * (1 + -(-width * len(_MODES[colour]) * depth // 8))
    if needed > len(compressed) * _DEFLATE_RATIO:
        raise AtlasError(
            f"is damaged: it claims to be {width}×{height}, but holds too little for that."
        )
    try:
        rows = deflate.zlib_decompress(compressed, needed + (2 * height + 16) * interlaced)
    except deflate.DeflateError:
        return None  # Pillow tells surplus data, which is harmless, from damage.
    if len(rows) < needed:
        raise AtlasError("is cut off: some of its rows are missing. Save it again.")
    mode, layout = _USUAL.get((colour, depth), (None, None))
    odd_colours = b"PLTE" not in chunks if mode == "P" else b"tRNS" in chunks
    if not mode or interlaced or odd_colours or any(kind in chunks for kind in _UNUSUAL_CHUNKS):
        return None
    # Wrapped again without compression, the rows leave Pillow only their filters to undo.
    image = Image.frombytes(mode, (width, height), deflate.zlib_compress(rows, 0), "zip", layout)
    if mode != "P":
        return from_image(image)
    return _looked_up(image, chunks[b"PLTE"][-1], chunks.get(b"tRNS", [memoryview(b"")])[-1])


def _looked_up(indices: Image.Image, colours: memoryview, alphas: memoryview) -> Pixels:
    """Entries that the file leaves out are opaque black."""
    palette = np.full((256, 4), 255, np.uint8)
    palette[:, :3] = np.frombuffer(bytes(colours).ljust(768, b"\0"), np.uint8, 768).reshape(256, 3)
    palette[: len(alphas), 3] = alphas[:256]
    words = np.empty(indices.height * indices.width, np.uint32)
    look_up(np.frombuffer(indices.tobytes(), np.uint8), palette.view(np.uint32).ravel(), words)
    words.flags.writeable = False
    return words.view(np.uint8).reshape(indices.height, indices.width, 4)


def _chunks(data: bytes) -> dict[bytes, list[memoryview]]:
    """The contents of each chunk, by kind."""
    view, at = memoryview(data), len(SIGNATURE)
    chunks: dict[bytes, list[memoryview]] = {}
    while (kind := data[at + 4 : at + 8]) != b"IEND":
        end = at + 8 + (_WORD.unpack_from(data, at)[0] if len(kind) == 4 else 0)
        if end + 4 > len(data):
            raise AtlasError("is cut off: the PNG ends early. Save or copy it again.")
        checked = kind in _PIXEL_CHUNKS
        if checked and deflate.crc32(view[at + 4 : end]) != _WORD.unpack_from(data, end)[0]:
            raise AtlasError("is damaged: a checksum is wrong. Save or copy it again.")
        chunks.setdefault(kind, []).append(view[at + 8 : end])
        at = end + 4
    return chunks


def chunk(kind: bytes, body: bytes = b"") -> list[bytes]:
    """In parts, to be joined with the rest of the file, so that a page is copied once."""
    return [_WORD.pack(len(body)), kind, body, _WORD.pack(deflate.crc32(body, deflate.crc32(kind)))]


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
