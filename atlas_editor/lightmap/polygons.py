"""Cutting the faces of an OBJ file into triangles."""

import numpy as np
from mapbox_earcut import triangulate_float64

from atlas_editor.lightmap.arrays import Floats, Ints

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
    concave = np.unique(faces[backwards])
    pieces = [triangles[~np.isin(faces, concave)]]
    for start, size, normal in zip(starts[concave], sizes[concave], whole[concave], strict=True):
        if size > MAX_CONCAVE_CORNERS:
            raise ValueError(f"a concave face has {size:,} corners")
        pieces.append(start + _clip_ears(points[start : start + size], normal))
    return np.concatenate(pieces)


def area_vectors(triangles: Floats) -> Floats:
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def _clip_ears(corners: Floats, normal: Floats) -> Ints:
    flat = np.ascontiguousarray(np.delete(corners, np.abs(normal).argmax(), axis=1))
    ears = triangulate_float64(flat, np.array([len(flat)], np.uint32)).astype(np.int64)
    # A face that crosses itself may have no ear, and no primitive may be empty.
    ears = ears.reshape(-1, 3) if len(ears) else np.array([[0, 1, 2]])
    return np.where(area_vectors(corners[ears]) @ normal[:, None] < 0, ears[:, ::-1], ears)
