"""What pages take on a GPU, by texture format."""

from collections.abc import Sequence
from typing import NamedTuple

from atlas_editor.audit.report import Audit
from atlas_editor.geometry import Size
from atlas_editor.wording import memory


class Encoding(NamedTuple):
    name: str
    block: int
    """Pixels a side. A level is rounded up to whole blocks."""
    block_bytes: int


# All with alpha, which an atlas nearly always needs.
ENCODINGS = (
    Encoding("RGBA8", 1, 4),
    Encoding("ETC2 RGBA8", 4, 16),
    Encoding("ASTC 4×4", 4, 16),
    Encoding("ASTC 6×6", 6, 16),
    Encoding("ASTC 8×8", 8, 16),
    Encoding("BC3 / BC7", 4, 16),
)


def gpu_bytes(pages: Sequence[Size], encoding: Encoding, mipmaps: bool) -> int:
    blocks = 0
    for page in pages:
        for level in range(max(page).bit_length() if mipmaps else 1):
            across, down = (-(-max(side >> level, 1) // encoding.block) for side in page)
            blocks += across * down
    return blocks * encoding.block_bytes


def memory_table(audit: Audit) -> list[list[str]]:
    """A heading and a row for each encoding. Companion pages are included."""
    states = {"Now": audit.atlas.pages}
    if audit.lossless:
        states["After lossless fixes"] = audit.lossless.pages_after
    copies = 1 + len(audit.atlas.map_kinds)
    columns = [(pages * copies, mipmaps) for pages in states.values() for mipmaps in (False, True)]
    heading = ["GPU memory", *(title for state in states for title in (state, "With mipmaps"))]
    return [heading] + [
        [encoding.name, *(memory(gpu_bytes(pages, encoding, mips)) for pages, mips in columns)]
        for encoding in ENCODINGS
    ]
