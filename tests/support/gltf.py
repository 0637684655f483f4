"""Making and reading glTF files for tests, with none of the product's code."""

import base64
import json
import struct

import numpy as np

TYPES = {5120: "i1", 5121: "u1", 5122: "i2", 5123: "u2", 5125: "u4", 5126: "f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Builder:
    def __init__(self):
        self.binary = b""
        self.tree = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}

    def add(self, kind, item):
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def view(self, data, **more):
        self.binary += bytes(-len(self.binary) % 4)
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more}
        self.binary += data
        return self.add("bufferViews", view)

    def accessor(self, rows, kind="f4", **more):
        rows = np.asarray(rows).astype(kind).reshape(len(rows), -1)
        accessor = {
            "bufferView": self.view(rows.tobytes()),
            "componentType": {name: code for code, name in TYPES.items()}[kind],
            "count": len(rows),
            "type": {width: name for name, width in WIDTHS.items()}[rows.shape[1]],
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor | more)

    def primitive(self, positions, triangles=None, uvs=None, **more):
        attributes = {"POSITION": self.accessor(positions)}
        if uvs is not None:
            attributes["TEXCOORD_0"] = self.accessor(uvs)
        if triangles is not None:
            more["indices"] = self.accessor(np.ravel(triangles), "u4")
        return {"attributes": attributes, **more}

    def mesh(self, *primitives, **node):
        mesh = self.add("meshes", {"primitives": list(primitives)})
        self.tree["scenes"][0]["nodes"].append(self.add("nodes", {"mesh": mesh, **node}))
        return self

    def save(self, path, uri=None):
        buffer = {"byteLength": len(self.binary)}
        if path.suffix == ".gltf":
            embedded = (
                "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
            )
            buffer["uri"] = uri or embedded
        text = json.dumps(self.tree | {"buffers": [buffer]}).encode()
        if path.suffix == ".glb":
            text, binary = (
                text + b" " * (-len(text) % 4),
                self.binary + bytes(-len(self.binary) % 4),
            )
            body = struct.pack("<I", len(text)) + b"JSON" + text
            body += struct.pack("<I", len(binary)) + b"BIN\0" + binary
            text = b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body
        path.write_bytes(text)
        return path


class Gltf:
    """A file that holds its one buffer."""

    def __init__(self, path):
        data = path.read_bytes()
        if data.startswith(b"glTF"):
            end = 20 + struct.unpack_from("<I", data, 12)[0]
            self.tree, self.binary = json.loads(data[20:end]), data[end + 8 :]
        else:
            self.tree = json.loads(data)
            self.binary = base64.b64decode(self.tree["buffers"][0]["uri"].split(",")[1])

    def view(self, index):
        view = self.tree["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _rows(self, place, code, count, width):
        kind = np.dtype(TYPES[code])
        size = width * kind.itemsize
        stride = self.tree["bufferViews"][place["bufferView"]].get("byteStride", size)
        at = place.get("byteOffset", 0) + stride * np.arange(count)[:, None] + np.arange(size)
        return np.frombuffer(self.view(place["bufferView"]), np.uint8)[at].view(kind)

    def values(self, index):
        accessor = self.tree["accessors"][index]
        code, count, width = accessor["componentType"], accessor["count"], WIDTHS[accessor["type"]]
        rows = np.zeros((count, width), TYPES[code])
        if "bufferView" in accessor:
            rows = self._rows(accessor, code, count, width)
        if sparse := accessor.get("sparse"):
            at = self._rows(
                sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1
            )
            rows[at[:, 0]] = self._rows(sparse["values"], code, sparse["count"], width)
        return rows

    @property
    def primitives(self):
        return [primitive for mesh in self.tree["meshes"] for primitive in mesh["primitives"]]

    def triangles(self, primitive):
        count = self.tree["accessors"][primitive["attributes"]["POSITION"]]["count"]
        v = self.values(primitive["indices"])[:, 0] if "indices" in primitive else np.arange(count)
        mode, steps = primitive.get("mode", 4), range(len(v) - 2)
        if mode == 5:
            v = [(v[i], v[i + 2], v[i + 1]) if i % 2 else v[i : i + 3] for i in steps]
        elif mode == 6:
            v = [(v[i + 1], v[i + 2], v[0]) for i in steps]
        return np.array(v if mode >= 4 else [], int).reshape(-1, 3)

    def drawn(self, primitive, name, target=None):
        """An attribute at each corner of each triangle."""
        group = primitive["attributes"] if target is None else primitive["targets"][target]
        return self.values(group[name])[self.triangles(primitive)]

    def corners(self, name):
        drawing = [each for each in self.primitives if each.get("mode", 4) >= 4]
        return np.concatenate([self.drawn(each, name) for each in drawing]).astype(float)


def sheet(across, down, height=lambda x, y: 0 * x):
    """Positions, triangles and UVs of a grid of unit quads."""
    y, x = np.mgrid[: down + 1, : across + 1].reshape(2, -1).astype(float)
    first = (np.arange(down)[:, None] * (across + 1) + np.arange(across)).reshape(-1, 1)
    triangles = (first + np.array([0, 1, across + 2, 0, across + 2, across + 1])).reshape(-1, 3)
    return np.stack([x, y, height(x, y)], 1), triangles, np.stack([x / across, y / down], 1)


def cube():
    """Positions and triangles, with each vertex shared by three faces."""
    positions = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return positions, np.array(quads)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def together(*pieces):
    """One list of positions, triangles and UVs from several."""
    positions, triangles, uvs = zip(*pieces, strict=True)
    starts = np.cumsum([0, *map(len, positions)])
    shifted = [each + start for each, start in zip(triangles, starts, strict=False)]
    return np.concatenate(positions), np.concatenate(shifted), np.concatenate(uvs)
