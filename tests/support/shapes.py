"""Ragged sprites, and a renderer of meshes that shares no code with the product."""

import numpy as np

from tests.support.art import load, noise
from tests.support.json_atlas import documents

# Just inside a pixel's corners and near its middle, on no line through two pixel corners.
SAMPLES = [
    (0.4913072189, 0.5271038471),
    (0.0013107341, 0.0017709173),
    (0.9985302767, 0.0011304829),
    (0.0015706113, 0.9988101459),
    (0.9987108537, 0.9983903271),
]


def ragged(width, height, seed=0):
    """A few limbs and specks, with soft and hard pixels."""
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width] + 0.5
    x, y = x / width, y / height
    inside = rng.random((height, width)) < rng.choice([0, 0, 0.002])
    for _ in range(rng.integers(1, 4)):
        (cx, cy), angle = rng.uniform(0.2, 0.8, 2), rng.uniform(0, np.pi)
        along = (x - cx) * np.cos(angle) + (y - cy) * np.sin(angle)
        across = (y - cy) * np.cos(angle) - (x - cx) * np.sin(angle)
        inside |= (along / rng.uniform(0.3, 0.9)) ** 2 + (across / rng.uniform(0.08, 0.2)) ** 2 < 1
    pixels = noise(width, height, seed)
    pixels[..., 3] = inside * rng.choice([1, 128, 255], (height, width))
    return pixels


def hits(vertices, triangles, width, height, sample=SAMPLES[0]):
    """How many triangles cover one point of each pixel."""
    counts = np.zeros((height, width), int)
    for corners in np.asarray(vertices)[np.asarray(triangles)]:
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        x, y = np.arange(left, right) + sample[0], np.arange(top, bottom)[:, None] + sample[1]
        inside = True
        for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            inside = inside & ((x1 - x0) * (y - y0) > (y1 - y0) * (x - x0))
        counts[top:bottom, left:right] += inside
    return counts


def touched(vertices, triangles, width, height):
    return np.any([hits(vertices, triangles, width, height, one) for one in SAMPLES], axis=0)


def grown(mask, by):
    for axis in (0, 1):
        padded = np.pad(mask, by)
        mask = np.any([np.roll(padded, k, axis) for k in range(-by, by + 1)], axis=0)
        mask = mask[by : len(mask) - by, by : mask.shape[1] - by]
    return mask


def geometry(entry):
    """A `json` frame's canvas points, page points and triangles, whether or not it has a mesh."""
    if "vertices" in entry:
        return tuple(np.array(entry[key]) for key in ("vertices", "verticesUV", "triangles"))
    x, y, w, h = (entry["frame"][key] for key in "xywh")
    corners = np.array([(0, 0), (w, 0), (w, h), (0, h)])
    on_page = np.array([(h, 0), (h, w), (0, w), (0, 0)]) if entry["rotated"] else corners
    offset = [entry["spriteSourceSize"][key] for key in "xy"]
    return np.add(corners, offset), np.add(on_page, (x, y)), np.array([(0, 1, 2), (0, 2, 3)])


def draw(entry, page, samples=SAMPLES):
    """A frame on its canvas, with every pixel that its triangles touch read from the page."""
    vertices, on_page, triangles = geometry(entry)
    width, height = entry["sourceSize"]["w"], entry["sourceSize"]["h"]
    covered = [hits(vertices, triangles, width, height, sample) for sample in samples]
    assert np.max(covered) == 1, "triangles overlap"
    mapping = np.linalg.lstsq(np.c_[vertices, np.ones(len(vertices))], on_page)[0]
    y, x = np.nonzero(np.any(covered, axis=0))
    u, v = np.floor(np.c_[x + 0.5, y + 0.5, np.ones(len(x))] @ mapping).astype(int).T
    canvas = np.zeros((height, width, 4), np.uint8)
    canvas[y, x] = page[v, u]
    assert not canvas[~np.all(covered, axis=0), 3].any(), "a visible pixel is covered only in part"
    return canvas


def draw_all(folder, samples=SAMPLES, every=1):
    sprites = {}
    for document in documents(folder):
        page = load(folder / document["meta"]["image"])
        frames = list(document["frames"].items())[::every]
        sprites |= {name: draw(entry, page, samples) for name, entry in frames}
    return sprites
