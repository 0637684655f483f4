"""Lightmap UVs beside xatlas (pip install xatlas), on a page of 512 with a gap of 5.

    python benchmarks/lightmap.py [MESH_OR_FOLDER...]

Our time is the whole `unwrap` call, from reading the file. xatlas's is only its fit: it is given
the file's islands scaled to world area, and the scale is bisected seven times. Its padding of 2
leaves a gap of 5. Then meshes of 500,000 triangles are timed as whole processes.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
# In place of this folder, whose names would hide other modules.
sys.path[0] = str(ROOT)

from atlas_editor import lightmap  # noqa: E402
from atlas_editor.lightmap.arrays import group_rows  # noqa: E402
from atlas_editor.lightmap.graph_kernels import components  # noqa: E402
from atlas_editor.lightmap.settings import MESH_SUFFIXES  # noqa: E402
from tests.support.gltf import Builder, sheet  # noqa: E402
from tests.support.texels import Page, flat_areas, world_areas  # noqa: E402

SIDE, GAP = 512, 5


def timed(work, *arguments, **options):
    """The result, and the median wall and CPU seconds of three runs."""
    times = []
    for _ in range(3):
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments, **options)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return result, np.median(times, axis=0)


def scaled_islands(surface):
    """The UVs and triangles that xatlas is given, and their area."""
    triangles = surface.triangles[~np.isnan(surface.uvs[surface.triangles]).any(axis=(1, 2))]
    uvs = np.nan_to_num(surface.uvs)
    welded, firsts = group_rows(surface.meshes, *surface.positions.T, *uvs.T)
    positions, uvs, triangles = surface.positions[firsts], uvs[firsts], welded[triangles]
    labels = components(len(uvs), triangles[:, :2].ravel(), triangles[:, 1:].ravel())
    world, flat = (
        np.bincount(labels[triangles[:, 0]], areas, len(uvs))
        for areas in (world_areas(positions[triangles]), np.abs(flat_areas(uvs[triangles])))
    )
    scales = np.sqrt(np.divide(world, flat, out=np.zeros_like(world), where=flat > 0))
    total = world[flat > 0].sum()
    # xatlas takes islands that share a UV for one chart, so each is moved a little.
    uvs = uvs * scales[labels, None] + np.sqrt(total) * (labels[:, None] * (0.618, 0.414) % 1)
    return uvs.astype(np.float32), triangles.astype(np.uint32), total


def xatlas_fit(uvs, triangles, area, brute_force):
    import xatlas

    best = np.zeros((0, 3, 2))
    if not area:
        return best
    low, high = 0.3 * SIDE / np.sqrt(area), SIDE / np.sqrt(area)
    for _ in range(7):
        options, atlas = xatlas.PackOptions(), xatlas.Atlas()
        options.resolution, options.padding, options.bruteForce = SIDE, 2, brute_force
        options.texels_per_unit = scale = (low + high) / 2
        atlas.add_uv_mesh(uvs, triangles)
        atlas.generate(pack_options=options)
        if atlas.atlas_count == 1:
            _, indices, placed = atlas[0]
            best, low = placed[indices], scale
        else:
            high = scale
    return best


def intact(placed, given):
    """xatlas leaves some corners unplaced, and their triangles then stretch across the page."""
    if not len(placed):
        return placed
    before, after = (np.linalg.norm(t - np.roll(t, 1, axis=1), axis=2) for t in (given, placed))
    scale = np.median(after[before > 0] / before[before > 0])
    return placed[(after <= 1.5 * scale * before + 1 / SIDE).all(axis=1)].clip(0, 1)


def cover(uvs):
    return Page(uvs.astype(float), SIDE).cover if len(uvs) else np.nan


def compare(paths):
    def show(name, row):
        cells = (f"{share:7.1%} {wall:6.2f} {cpu:6.2f}" for share, wall, cpu in row)
        print(f"{name:26}", *cells, sep="  ", flush=True)

    print(
        f"{'':26}", *(f"{who:>21}" for who in ("ours", "xatlas", "xatlas, brute force")), sep="  "
    )
    print(f"{'':26}", *[f"{'cover':>7} {'wall s':>6} {'CPU s':>6}"] * 3, sep="  ")
    rows = []
    for path in paths:
        ours, seconds = timed(lightmap.unwrap, path, resolution=SIDE, gap=GAP)
        row, islands = [(cover(ours.uvs()), *seconds)], scaled_islands(ours.model.surface)
        for brute_force in (False, True):
            placed, seconds = timed(xatlas_fit, *islands, brute_force)
            row.append((cover(intact(placed, islands[0][islands[1]])), *seconds))
        show(path.name, row)
        rows.append(row)
    table = np.array(rows)
    show("median cover, total time", np.c_[np.nanmedian(table[..., 0], 0), table[..., 1:].sum(0)])


def large_meshes(folder):
    positions, triangles, uvs = sheet(500, 500, lambda x, y: 14 * np.sin(x / 17) * np.cos(y / 23))
    corners = positions[triangles]
    tiles = corners[..., :2] / 20 - np.floor(corners[..., :2].mean(axis=1, keepdims=True) / 20)
    cases = {
        "one-island.glb": (positions, triangles, uvs),
        "no-uvs.glb": (positions, triangles),
        "625-tiles.glb": (corners.reshape(-1, 3), None, tiles.reshape(-1, 2)),
    }
    for name, arrays in cases.items():
        model = Builder()
        yield model.mesh(model.primitive(*arrays)).save(folder / name)
    with (folder / "one-island.obj").open("w") as file:
        np.savetxt(file, positions, "v %.6f %.6f %.6f")
        np.savetxt(file, uvs, "vt %.6f %.6f")
        np.savetxt(file, np.repeat(triangles + 1, 2, axis=1), "f %d/%d %d/%d %d/%d")
    yield folder / "one-island.obj"


def time_large():
    with tempfile.TemporaryDirectory() as folder:
        for path in large_meshes(Path(folder)):
            command = [sys.executable, "-m", "atlas_editor", "lightmap", path, "-o", f"{path}.glb"]
            seconds = []
            for _ in range(3):
                start = time.perf_counter()
                subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
                seconds.append(time.perf_counter() - start)
            print(f"500,000 triangles, {path.name:16} {statistics.median(seconds):5.2f} s")


if __name__ == "__main__":
    given = [Path(argument) for argument in sys.argv[1:]]
    found = [
        file for path in given for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    ]
    if meshes := [path for path in found if path.suffix.lower() in MESH_SUFFIXES]:
        compare(meshes)
    time_large()
