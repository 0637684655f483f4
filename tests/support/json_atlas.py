"""A reader of the `json` format that shares no code with the product."""

import json

import numpy as np

from tests.support.art import load


def documents(folder, name="*"):
    return [json.loads(path.read_text("utf-8")) for path in sorted(folder.glob(f"{name}-*.json"))]


def entries(folder, name="*"):
    """Each frame's entry by name, with its page's file added as `image`."""
    return {
        key: {**entry, "image": document["meta"]["image"]}
        for document in documents(folder, name)
        for key, entry in document["frames"].items()
    }


def rebuild(folder, name="*", kind=None):
    """Each sprite on its full canvas, by name, from its page or from a companion page."""
    sprites = {}
    for document in documents(folder, name):
        meta = document["meta"]
        page = load(folder / (meta["maps"][kind] if kind else meta["image"]))
        assert page.shape[:2] == (meta["size"]["h"], meta["size"]["w"])
        for key, entry in document["frames"].items():
            assert key not in sprites
            sprites[key] = _sprite(page, entry)
    return sprites


def _sprite(page, entry):
    x, y, w, h = (entry["frame"][key] for key in "xywh")
    pixels = (
        np.rot90(page[y : y + w, x : x + h]) if entry["rotated"] else page[y : y + h, x : x + w]
    )
    canvas = np.zeros((entry["sourceSize"]["h"], entry["sourceSize"]["w"], 4), np.uint8)
    left, top = entry["spriteSourceSize"]["x"], entry["spriteSourceSize"]["y"]
    canvas[top : top + h, left : left + w] = pixels
    return canvas
