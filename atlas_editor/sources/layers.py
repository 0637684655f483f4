"""Animated GIFs and PNGs, taken apart into still images and laid over each other again.

Pillow can do this itself, but it keeps the first frame's mode. So it loses transparency that
starts later in a GIF, and blends a palette APNG's indices as if they were colours.
"""

import io
import struct
from collections.abc import Callable, Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np
from PIL import Image

from atlas_editor.geometry import Rect, Size
from atlas_editor.pixels import Pixels
from atlas_editor.sources.png import SIGNATURE, chunk


class After(Enum):
    """What becomes of a layer's area before the next one is drawn."""

    KEEP = 0
    CLEAR = 1
    RESTORE = 2


class Layer(NamedTuple):
    file: bytes
    """A still image of its own."""
    rect: Rect
    milliseconds: float
    blends: bool
    after: After


def gif_layers(data: bytes) -> Iterator[Layer]:
    stream = io.BytesIO(data)

    def take(count: int) -> bytes:
        if len(taken := stream.read(count)) < count:
            raise EOFError("the GIF ends early")
        return taken

    def palette(flags: int) -> bytes:
        return take(6 << (flags & 7) if flags & 128 else 0)

    def blocks() -> bytes:
        start = stream.tell()
        while length := take(1)[0]:
            take(length)
        return data[start : stream.tell()]

    header = take(13)
    colours, control = header[10:] + palette(header[10]), b""
    while (kind := stream.read(1)) not in (b";", b""):
        if kind == b"!":
            label, body = take(1), blocks()
            control = kind + label + body if label == b"\xf9" else control
        elif kind == b",":
            x, y, width, height, flags = struct.unpack("<4HB", take(9))
            size = struct.pack("<2H", width, height)
            image = b",\0\0\0\0" + size + bytes([flags]) + palette(flags) + take(1) + blocks()
            options, delay = struct.unpack_from("<BH", control, 3) if control else (0, 0)
            after = {2: After.CLEAR, 3: After.RESTORE}.get(options >> 2 & 7, After.KEEP)
            file = b"GIF89a" + size + colours + control + image + b";"
            yield Layer(file, Rect(x, y, width, height), 10 * delay, True, after)
            control = b""


def apng_layers(data: bytes) -> Iterator[Layer]:
    """A first image with no frame control is a still for old viewers, and is passed over."""
    shared: dict[bytes, bytes] = {}
    frames: list[tuple[bytes, list[bytes]]] = []
    for kind, body in _chunks(data):
        if kind in (b"IHDR", b"PLTE", b"tRNS", b"acTL"):
            shared[kind] = body
        elif kind == b"fcTL":
            frames.append((body, []))
        elif kind in (b"IDAT", b"fdAT") and frames:
            frames[-1][1].append(body[4 if kind == b"fdAT" else 0 :])
    if len(frames) != int.from_bytes(shared.pop(b"acTL")[:4]):
        raise EOFError("frames are missing")
    for control, parts in frames:
        width, height, x, y, ticks, per_second, after, over = struct.unpack(">4x4I2H2B", control)
        header = control[4:12] + shared[b"IHDR"][8:]
        chunks = {**shared, b"IHDR": header, b"IDAT": b"".join(parts), b"IEND": b""}
        file = SIGNATURE + b"".join(part for entry in chunks.items() for part in chunk(*entry))
        time = 1000 * ticks / (per_second or 100)
        yield Layer(file, Rect(x, y, width, height), time, bool(over), After(after))


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = len(SIGNATURE)
    while (kind := data[at + 4 : at + 8]) != b"IEND":
        end = at + 12 + struct.unpack_from(">I", data, at)[0]
        body = data[at + 8 : end - 4]
        if kind in (b"fcTL", b"fdAT") and b"".join(chunk(kind, body)) != data[at:end]:
            raise ValueError("a checksum is wrong")
        yield kind, body
        at = end


def flatten(
    layers: list[Layer], size: Size, decode: Callable[[bytes], Pixels]
) -> Iterator[tuple[Pixels, float]]:
    """The whole picture after each layer, and its time. `size` holds every layer."""
    canvas = np.zeros((size.height, size.width, 4), np.uint8)
    for layer in layers:
        window, pixels = layer.rect.window, decode(layer.file)
        before = canvas[window].copy()
        if layer.blends:
            pixels = np.asarray(Image.alpha_composite(*map(Image.fromarray, (before, pixels))))
        canvas[window] = pixels
        yield canvas.copy(), layer.milliseconds
        if layer.after is not After.KEEP:
            canvas[window] = before if layer.after is After.RESTORE else 0
