"""The "JSON hash" layout, which several formats build on."""

import json
from typing import Any

from atlas_editor import __version__
from atlas_editor.formats.sheet import Frame, Sheet, SheetPage
from atlas_editor.geometry import Rect, Size

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def size_entry(size: Size) -> dict[str, int]:
    return {"w": size.width, "h": size.height}


def rect_entry(rect: Rect) -> dict[str, int]:
    return {"x": rect.x, "y": rect.y, "w": rect.width, "h": rect.height}


def frame_entry(frame: Frame) -> dict[str, Any]:
    """The keys that every reader knows. A turned frame keeps its upright size."""
    return {
        "frame": rect_entry(Rect(frame.x, frame.y, *frame.kept.size)),
        "rotated": frame.rotated,
        "trimmed": frame.trimmed,
        "spriteSourceSize": rect_entry(frame.kept),
        "sourceSize": size_entry(frame.canvas),
    }


def meta_entry(sheet: Sheet, page: SheetPage) -> dict[str, Any]:
    return {
        "app": "Atlas Editor",
        "version": __version__,
        "image": page.file,
        "format": "RGBA8888",
        "size": size_entry(page.size),
        "scale": f"{sheet.scale:g}",
    }


def json_bytes(document: dict[str, Any]) -> bytes:
    """One line for each frame, so that a change to a sprite is a one-line diff."""

    def block(value: Any) -> str:
        if not isinstance(value, dict) or not value:
            return _encode(value)
        lines = ",\n".join(f"  {_encode(key)}: {_encode(entry)}" for key, entry in value.items())
        return f"{{\n{lines}\n }}"

    blocks = ",\n".join(f" {_encode(key)}: {block(value)}" for key, value in document.items())
    return f"{{\n{blocks}\n}}\n".encode()
