"""How the nodes of a document stretch its meshes."""

import numpy as np
from numpy.typing import NDArray

from atlas_editor.lightmap.document import Damage, Document, Json, whole

Matrix = NDArray[np.float64]

_LARGEST = 1e18


def mesh_transforms(document: Document) -> list[Matrix]:
    """A 3×3 matrix for each mesh: that of its largest instance.

    A mesh that no node shows, or that starts scaled to nothing, keeps its own size.
    """
    transforms = [np.eye(3)] * len(document.tree["meshes"])
    sizes = [0.0] * len(transforms)
    with np.errstate(all="ignore"):
        worlds = _world_matrices(document)
        for node, world in zip(document.tree.get("nodes", ()), worlds, strict=True):
            if "mesh" not in node:
                continue
            document.item("meshes", node["mesh"])
            if "skin" in node:
                world = _skin_matrix(document, document.item("skins", node["skin"]), worlds)
            if not np.abs(world).max() < _LARGEST:
                raise Damage("a node's transform is out of range")
            size = float(np.linalg.norm(np.cross(world, world[[1, 2, 0]])))
            if size > sizes[mesh := whole(node["mesh"])] * (1 + 1e-6):
                transforms[mesh], sizes[mesh] = world, size
    return transforms


def _world_matrices(document: Document) -> list[Matrix]:
    nodes = document.tree.get("nodes", ())
    children = {whole(child) for node in nodes for child in node.get("children", ())}
    waiting = [(index, np.eye(3)) for index in range(len(nodes)) if index not in children]
    worlds: dict[int, Matrix] = {}
    while waiting:
        index, parent = waiting.pop()
        if index not in worlds:
            node = document.item("nodes", index)
            worlds[index] = parent @ _local_matrix(node)
            waiting += [(whole(child), worlds[index]) for child in node.get("children", ())]
    if len(worlds) < len(nodes):
        raise Damage("a node is its own ancestor")
    return [worlds[index] for index in range(len(nodes))]


def _local_matrix(node: Json) -> Matrix:
    if "matrix" in node:
        return np.array(node["matrix"], np.float64).reshape(4, 4).T[:3, :3]
    x, y, z, w = map(float, node.get("rotation", (0, 0, 0, 1)))
    axis = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    rotation = np.eye(3) + 2 * w * axis + 2 * axis @ axis
    return rotation * np.array(node.get("scale", (1, 1, 1)), np.float64).reshape(3)


def _skin_matrix(document: Document, skin: Json, worlds: list[Matrix]) -> Matrix:
    """A skinned mesh ignores its node and follows its joints, which agree at rest."""
    joint = worlds[whole(skin["joints"][0])]
    if "inverseBindMatrices" not in skin:
        return joint
    return joint @ document.numbers(skin["inverseBindMatrices"], 16)[0].reshape(4, 4).T[:3, :3]
