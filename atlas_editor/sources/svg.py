"""SVG sources, drawn by resvg at whatever size the sprite is stored."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import resvg_py
from PIL import Image

from atlas_editor.errors import AtlasError
from atlas_editor.geometry import Size
from atlas_editor.pixels import Pixels
from atlas_editor.sources.decode import check_size
from atlas_editor.sources.image import SourceImage

_DPI = 96
_PIXELS_IN = {
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "pt": 96 / 72,
    "pc": 16,
    "em": 16,
    "ex": 8,
}
_LENGTH = re.compile(r"\s*\+?([0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?)\s*([a-z%]*)")


def read_svg(name: str, path: str, data: bytes) -> SourceImage:
    try:
        root = ElementTree.fromstring(data)
        size = _declared_size(root)
    except (ElementTree.ParseError, LookupError, ValueError, OverflowError) as problem:
        raise AtlasError(f"is not a valid SVG ({problem}). Save it again.") from None
    check_size(size)
    _refuse_links(root)
    if "viewBox" not in root.attrib:
        root.set("viewBox", f"0 0 {size.width} {size.height}")
    has_text = any(element.tag.endswith("text") for element in root.iter())

    def draw(wanted: Size) -> Pixels:
        sized = ElementTree.Element(root.tag, root.attrib, width=f"{wanted.width}")
        sized.set("height", f"{wanted.height}")
        sized.extend(root)
        try:
            text = ElementTree.tostring(sized, encoding="unicode")
            drawn = resvg_py.svg_to_bytes(text, dpi=_DPI, skip_system_fonts=not has_text)
        except (ValueError, RecursionError) as problem:
            raise AtlasError(f"cannot be drawn ({problem}). Save it as a plain SVG.") from None
        return np.asarray(Image.open(io.BytesIO(drawn)).convert("RGBA"))

    return SourceImage(name, draw(size), path, redraw=draw)


def _declared_size(root: ElementTree.Element) -> Size:
    box = [float(number) for number in root.get("viewBox", "").replace(",", " ").split()[2:]]
    width, height = (_length(root.get(side, "")) for side in ("width", "height"))
    if len(box) == 2 and min(box) > 0:
        width = width or (height * box[0] / box[1] if height else box[0])
        height = height or width * box[1] / box[0]
    if not width or not height:
        raise ValueError("it has neither a width and a height nor a viewBox")
    return Size(max(1, int(width + 0.5)), max(1, int(height + 0.5)))


def _length(text: str) -> float:
    match = _LENGTH.match(text)
    return float(match[1]) * _PIXELS_IN.get(match[2], 1) if match and match[2] != "%" else 0


def _refuse_links(root: ElementTree.Element) -> None:
    # A drawing from someone else must not copy this machine's files into an atlas.
    for element in root.iter():
        for key, target in element.attrib.items():
            linked = key.endswith("href") and not target.strip().startswith(("#", "data:"))
            if linked and element.tag.lower().endswith("image"):
                raise AtlasError(f"links to the file {target}. Embed that image in the SVG.")
