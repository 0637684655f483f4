"""With shapes, what lies inside each sprite's mesh is that sprite, though rectangles overlap."""

import plistlib

import numpy as np
import pytest

from atlas_editor import Settings, pack
from tests.formats.independent import READERS
from tests.formats.independent.text_kinds import numbers
from tests.formats.independent.unity import sprites
from tests.support.art import noise, on_canvas, save, shown


def wedge(side, seed):
    pixels = noise(side, side, seed) * np.tri(side, dtype=np.uint8)[..., None]
    return on_canvas(np.rot90(pixels, 2 * seed), side + 5, side + 3, 4, 1)


def inside(polygons, shape):
    """Which pixels have their centres in an odd number of the polygons."""
    y, x = np.mgrid[: shape[0], : shape[1]] + np.array([0.5, 0.5001])[:, None, None]
    odd = np.zeros(shape[:2], bool)
    for polygon in polygons:
        for (x0, y0), (x1, y1) in zip(polygon, np.roll(polygon, 1, 0), strict=True):
            if y0 != y1:
                odd ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return odd


def cocos_polygons(out, name, shape):
    entry = plistlib.loads((out / "art-0.plist").read_bytes())["frames"][name]
    vertices = np.reshape(numbers(entry["vertices"]), (-1, 2))
    return vertices[np.array(numbers(entry["triangles"]), int).reshape(-1, 3)]


def unity_polygons(out, name, shape):
    loops = sprites(out / "art-0.png.meta")[name]["outline"]
    return [[(shape[1] / 2 + p["x"], shape[0] / 2 - p["y"]) for p in loop] for loop in loops]


@pytest.mark.parametrize(
    ("format", "polygons"), [("cocos", cocos_polygons), ("unity", unity_polygons)]
)
def test_a_mesh_cuts_its_sprite_from_among_its_neighbours(format, polygons, art, out):
    images = {f"{name}.png": wedge(60 + 3 * seed, seed) for seed, name in enumerate("abcd")}
    pack(save(art, images), out, Settings(format=format, shapes=True))
    found = READERS[format](out, "art").sprites
    assert any((shown(found[name].pixels) != pixels).any() for name, pixels in images.items())
    for name, pixels in images.items():
        drawn = inside(polygons(out, name, pixels.shape), pixels.shape)
        np.testing.assert_array_equal(shown(found[name].pixels) * drawn[..., None], pixels)
