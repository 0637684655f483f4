"""Data files as other tools write them, all of one sprite: 11×9, trimmed to 6×4 at 1, 2."""

import json
import plistlib
import re

import numpy as np

from tests.support.art import noise, on_canvas, save

CONTENT = noise(6, 4, seed=7)
HERO = on_canvas(CONTENT, 11, 9, 1, 2)
CLOCKWISE, COUNTERCLOCKWISE = -1, 1


def entry(**changes):
    return {
        "frame": {"x": 2, "y": 1, "w": 6, "h": 4},
        "rotated": False,
        "trimmed": True,
        "spriteSourceSize": {"x": 1, "y": 2, "w": 6, "h": 4},
        "sourceSize": {"w": 11, "h": 9},
        **changes,
    }


def hash_of(frames, **meta):
    document = {"frames": frames, "meta": {"image": "page.png", **meta}}
    return json.dumps(document, indent=1)


def plist_of(version, frame, fmt=plistlib.FMT_XML):
    meta = {"format": version, "textureFileName": "page.png", "size": "{16,12}"}
    return plistlib.dumps({"frames": {"hero": frame}, "metadata": meta}, fmt=fmt)


def write(folder, name, content, turns=0):
    """The data file, with page.png beside it."""
    save(folder, {"page.png": on_canvas(np.rot90(CONTENT, turns), 16, 12, 2, 1)})
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


_FORMAT_3 = {
    "aliases": [],
    "textureRect": "{{2,1},{6,4}}",
    "spriteSize": "{6,4}",
    "spriteSourceSize": "{11,9}",
    "spriteOffset": "{-1.5,0.5}",
    "textureRotated": True,
    "anchor": "{0.5,0}",
    "vertices": "1 2 7 2 7 6 1 6",
    "verticesUV": "6 1 6 7 2 7 2 1",
    "triangles": "0 1 2 0 2 3",
}
_FORMAT_1 = {"frame": "{{2, 1}, {6, 4}}", "offset": "{-1.5, 0.5}", "sourceSize": "{11, 9}"}
_FORMAT_0 = {
    "x": 2, "y": 1, "width": 6, "height": 4, "offsetX": -1.5, "offsetY": 0.5,
    "originalWidth": -11, "originalHeight": 9,
}  # fmt: skip
_SLICE = {"frame": 0, "bounds": {"x": 1, "y": 1, "w": 4, "h": 4}, "pivot": {"x": 2, "y": 2}}

SAMPLES = {
    "hash.json": (
        hash_of({"hero": entry(rotated=True, pivot={"x": 0.5, "y": 1})}, size={"w": 16, "h": 12}),
        CLOCKWISE,
    ),
    "array.json": (hash_of([entry(filename="hero")], scale="1"), 0),
    "aseprite.json": (
        hash_of(
            {"hero": entry(duration=70)},
            frameTags=[{"name": "idle", "from": 0, "to": 0, "direction": "pingpong"}],
            slices=[{"name": "feet", "keys": [_SLICE]}],
        ),
        0,
    ),
    "phaser.json": (
        json.dumps({"textures": [{"image": "page.png", "frames": [entry(filename="hero")]}]}),
        0,
    ),
    "laya.atlas": (
        hash_of(
            {"hero": entry(frame={"idx": 1, "x": 2, "y": 1, "w": 6, "h": 4})},
            image="page.png,page.png",
            prefix="ui/",
        ),
        0,
    ),
    "old.atlas": (
        "\npage.png\nsize: 16,12\nformat: RGBA8888\nfilter: Nearest,Nearest\nrepeat: none\n"
        "hero\n  rotate: true\n  xy: 2, 1\n  size: 6, 4\n  orig: 11, 9\n  offset: 1, 3\n"
        "  index: -1\n",
        COUNTERCLOCKWISE,
    ),
    "new.atlas": ("page.png\nsize:16,12\nhero\nbounds:2,1,6,4\noffsets:1,3,11,9\n", 0),
    "spine.atlas.txt": (
        "page.png\n\tsize: 16, 12\nhero\n\tbounds: 2, 1, 6, 4\n\toffsets: 1, 3, 11, 9\n"
        "\trotate: 270\n",
        CLOCKWISE,
    ),
    "zero.plist": (plist_of(0, _FORMAT_0), 0),
    "one.plist": (plist_of(1, _FORMAT_1), 0),
    "two.plist": (plist_of(2, {**_FORMAT_1, "rotated": True}), CLOCKWISE),
    "three.plist": (plist_of(3, _FORMAT_3), CLOCKWISE),
    "binary.plist": (plist_of(3, _FORMAT_3, plistlib.FMT_BINARY), CLOCKWISE),
    "starling.xml": (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TextureAtlas imagePath="page.png">\n'
        ' <SubTexture name="hero" x="2" y="1" width="4" height="6" rotated="true" frameX="-1"'
        ' frameY="-2" frameWidth="11" frameHeight="9" pivotX="5.5" pivotY="9"/>\n'
        "</TextureAtlas>\n",
        CLOCKWISE,
    ),
}


def mutated(data, random):
    """The bytes with one value swapped for a hostile one, or a part lost, doubled or changed."""
    at = random.randrange(len(data))
    if random.random() < 0.6 and (values := list(re.finditer(rb'"[^"\n]*"|[\w.-]+', data))):
        value = random.choice(values)
        hostile = random.choice(
            b'-1 0 3 16384 1e999 99999999999999999999 nan 0.5 null true [] {} "" "x" [[]] '
            b'"../x" "\\u0000" "\\ud800" false'.split()
        )
        return data[: value.start()] + hostile + data[value.end() :]
    return random.choice(
        [
            data[:at],
            data[:at] + data[at + random.randrange(1, 40) :],
            data[:at] + data[max(at - 40, 0) :],
            data[:at] + bytes([random.randrange(256)]) + data[at + 1 :],
        ]
    )
