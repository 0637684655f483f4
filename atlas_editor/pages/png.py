"""Writing RGBA PNG files with libdeflate, which is several times as fast as Pillow's way."""

import struct

import deflate
import numpy as np

from atlas_editor.pages.filter_kernel import paeth
from atlas_editor.pixels import Pixels
from atlas_editor.sources.png import SIGNATURE

_QUICK, _THOROUGH = 1, 5
_WORTH_THE_TIME = 0.95
_RGBA = 6
_BANDS, _BAND_ROWS = 8, 4


def encode_png(pixels: Pixels) -> bytes:
    height, width, _ = pixels.shape
    rows = np.require(pixels, requirements=["C", "W"]).reshape(height, width * 4)
    filtered = np.empty((height, width * 4 + 1), np.uint8)
    paeth(rows, filtered)
    unfiltered, level = _method(rows, filtered)
    if unfiltered:
        filtered[:, 0], filtered[:, 1:] = 0, rows
    header = struct.pack(">IIBBBBB", width, height, 8, _RGBA, 0, 0, 0)
    data = deflate.zlib_compress(filtered.data, level)
    return b"".join([SIGNATURE, *_chunk(b"IHDR", header), *_chunk(b"IDAT", data), *_chunk(b"IEND")])


def _method(rows: Pixels, filtered: Pixels) -> tuple[bool, int]:
    """Whether to drop the filter, and the level, judged by a few bands of the page.

    Art with few colours repeats itself exactly, which a filter hides and a longer search finds.
    In painted art that search takes twice the time to save one byte in a hundred.
    """
    starts = [len(rows) * band // _BANDS for band in range(_BANDS)]
    sample = sorted(
        {min(start + row, len(rows) - 1) for start in starts for row in range(_BAND_ROWS)}
    )

    def size(of: Pixels, level: int) -> int:
        return len(deflate.deflate_compress(of[sample].data, level))

    plain, predicted = size(rows, _THOROUGH), size(filtered, _THOROUGH)
    if min(plain, predicted) > _WORTH_THE_TIME * size(filtered, _QUICK):
        return False, _QUICK
    return plain < predicted, _THOROUGH


def _chunk(kind: bytes, data: bytes = b"") -> list[bytes]:
    checksum = deflate.crc32(data, deflate.crc32(kind))
    return [struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)]
