"""Cutting the faces of an OBJ file into triangles."""

import numpy as np

from atlas_editor.lightmap.arrays import Floats, Ints, Points, signed_areas

MAX_CONCAVE_CORNERS = 2000


def triangulate(points: Floats, sizes: Ints) -> Ints:
    """Three corners for each triangle. `points` has the faces' corners in order.

    Raises ValueError for a concave face past the limit.
    """
    starts, firsts = np.cumsum(sizes) - sizes, np.cumsum(sizes - 2) - (sizes - 2)
    faces = np.repeat(np.arange(len(sizes)), sizes - 2)
    steps = np.arange(len(faces)) - firsts[faces]
    triangles = starts[faces, None] + np.stack([0 * steps, steps + 1, steps + 2], axis=1)
    if len(faces) == len(sizes):
        return triangles
    # A fan is right unless one of its triangles faces backwards.
    normals = area_vectors(points[triangles])
    whole = np.add.reduceat(normals, firsts)
    backwards = np.einsum("ij,ij->i", normals, whole[faces]) < 0
    for face in np.unique(faces[backwards]):
        if sizes[face] > MAX_CONCAVE_CORNERS:
            raise ValueError(f"a concave face has {sizes[face]:,} corners")
        axis = np.abs(whole[face]).argmax()
        corners = points[starts[face] : starts[face] + sizes[face]]
        flat = corners[:, axis - 2] + 1j * np.sign(whole[face, axis]) * corners[:, axis - 1]
        triangles[firsts[face] : firsts[face] + sizes[face] - 2] = starts[face] + _clip_ears(flat)
    return triangles


def area_vectors(triangles: Floats) -> Floats:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def _clip_ears(points: Points) -> Ints:
    """Every corner is used, even one on a straight side, where a neighbouring face may end."""
    left, triangles, at, passed = list(range(len(points))), [], 0, 0
    while len(left) > 3:
        ear = [left[at - 1], left[at], left[(at + 1) % len(left)]]
        # A face that crosses itself may have no ear, and is then cut anywhere.
        if passed > len(left) or _is_ear(points[ear], points[left]):
            triangles.append(ear)
            del left[at]
            at, passed = at % len(left), passed * (passed > len(left))
        else:
            at, passed = (at + 1) % len(left), passed + 1
    return np.array([*triangles, left])


def _is_ear(ear: Points, others: Points) -> bool:
    if signed_areas(ear[None])[0] <= 0:
        return False
    offsets = others[:, None] - ear
    inside = (((ear[[1, 2, 0]] - ear).conj() * offsets).imag >= 0).all(axis=1)
    return not (inside & (offsets != 0).all(axis=1)).any()
