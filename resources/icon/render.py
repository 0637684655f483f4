"""Render icon.svg to the files that ship in the package: `python resources/icon/render.py`."""

import io
from pathlib import Path

import resvg_py
from PIL import Image, PngImagePlugin

from atlas_editor.integration import icon
from atlas_editor.integration.entries import MARK


def main() -> None:
    drawing = Path(__file__).with_name("icon.svg").read_text(encoding="utf-8")
    rendered = resvg_py.svg_to_bytes(svg_string=drawing, width=icon.SIZE, height=icon.SIZE)
    text = PngImagePlugin.PngInfo()
    text.add_text("Comment", MARK)
    with Image.open(io.BytesIO(bytes(rendered))) as image:
        image.save(icon.PNG, pnginfo=text, optimize=True)
        image.save(icon.ICO, sizes=[(side, side) for side in (16, 24, 32, 48, 256)])


if __name__ == "__main__":
    main()
