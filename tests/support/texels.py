"""Judging lightmap UVs from the triangles alone, by another method than the product's."""

import numpy as np

# Samples for overlap, in a texel. They lie on no line that a regular mesh would draw.
SAMPLES = [(0.2137, 0.3719), (0.7411, 0.1283), (0.8779, 0.6361), (0.3803, 0.8677)]


def flat_areas(triangles):
    a, b = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    return (a[:, 0] * b[:, 1] - a[:, 1] * b[:, 0]) / 2


def world_areas(triangles):
    a, b = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    return np.linalg.norm(np.cross(a, b), axis=1) / 2


def islands(uvs):
    """Labels for triangles, equal where a chain of shared UV edges leads from one to the other."""
    parents, seen = list(range(len(uvs))), {}

    def root(at):
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    for at, corners in enumerate(uvs.tolist()):
        for k in range(3):
            edge = frozenset((tuple(corners[k]), tuple(corners[k - 1])))
            other = root(seen.setdefault(edge, at))
            parents[root(at)] = other
    return np.unique([root(at) for at in range(len(uvs))], return_inverse=True)[1]


class Page:
    """Every triangle, tested against every texel of its bounding box."""

    def __init__(self, uvs, resolution):
        self.resolution = resolution
        corners = uvs * resolution
        corners = np.where(flat_areas(corners)[:, None, None] < 0, corners[:, ::-1], corners)
        low = np.floor(corners.min(axis=1)).astype(int)
        size = np.maximum(np.ceil(corners.max(axis=1)).astype(int) - low, 1)
        counts = size.prod(axis=1)
        owner = np.repeat(np.arange(len(uvs)), counts)
        step = np.arange(counts.sum()) - (np.cumsum(counts) - counts)[owner]
        x, y = low[owner, 0] + step % size[owner, 0], low[owner, 1] + step // size[owner, 0]
        touched, inside = np.ones(len(x), bool), np.ones((len(SAMPLES), len(x)), bool)
        for k in range(3):
            start, edge = corners[owner, k - 1].T, (corners[:, k] - corners[:, k - 1])[owner].T
            side = edge[0] * (y - start[1]) - edge[1] * (x - start[0])
            touched &= side + np.maximum(edge[0], 0) + np.maximum(-edge[1], 0) >= 0
            for at, (across, down) in enumerate(SAMPLES):
                inside[at] &= side + edge[0] * down - edge[1] * across > 0
        self.touches = x[touched], y[touched], owner[touched]
        texels = y * resolution + x
        self.layers = np.array(
            [np.bincount(texels[hit], minlength=resolution**2) for hit in inside]
        )

    @property
    def cover(self):
        return (self.layers > 0).mean()

    def keeps_gap(self, labels, gap):
        """No texel of one chart has one of another within `gap` texels, diagonals included."""
        x, y, owner = self.touches
        highest = np.full((self.resolution + 2 * gap,) * 2, -1)
        np.maximum.at(highest, (y + gap, x + gap), labels[owner])
        for axis in (0, 1):
            highest = np.max([np.roll(highest, by, axis) for by in range(-gap, gap + 1)], axis=0)
        return bool((highest[y + gap, x + gap] == labels[owner]).all())


def check_lightmap(positions, uvs, resolution, gap):
    """Assert all that a baker needs. Returns the page and the chart of each triangle with area."""
    assert uvs.min() * resolution >= 1
    assert uvs.max() * resolution <= resolution - 1
    world, flat = world_areas(positions), np.abs(flat_areas(uvs))
    # 32-bit UVs cannot tell the sides of a thinner triangle apart: it gets a line of texels.
    lengths = np.linalg.norm(np.ptp(positions, axis=1), axis=1)
    assert (flat[2 * world > 1e-6 * lengths * np.sqrt(world.sum())] > 0).all()
    assert np.ptp(uvs[world > 1e-10 * world.sum()], axis=1).any(axis=1).all()
    assert not flat[world == 0].any()
    drawn = np.ptp(uvs, axis=1).any(axis=1)
    page, labels = Page(uvs[drawn], resolution), islands(uvs[drawn])
    assert page.layers.max() <= 1
    assert page.keeps_gap(labels, gap)
    texels = np.bincount(labels, flat[drawn]) * resolution**2
    densities = np.sqrt(texels / np.bincount(labels, world[drawn]))[texels > 0.01]
    assert not len(densities) or densities.max() < 1.01 * densities.min()
    return page, labels
