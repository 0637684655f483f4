"""Twelve real meshes at 512 with a gap of 5."""

import statistics
from collections import Counter

import numpy as np
import pytest

from atlas_editor import lightmap
from tests.support.gltf import Gltf
from tests.support.texels import check_lightmap

pytestmark = pytest.mark.data

# What xatlas 0.0.11 covers by default with the same gap. It packs nothing of the building.
XATLAS = {
    "BarnLamp.glb": 0.569,
    "CesiumMan.glb": 0.551,
    "CesiumMilkTruck.glb": 0.556,
    "FlightHelmetLeather.glb": 0.628,
    "Fox.glb": 0.518,
    "Lantern.glb": 0.600,
    "MorphStressTest.gltf": 0.552,
    "WaterBottle.glb": 0.571,
    "building-small-c.glb": 0.0,
    "cakeBirthday.glb": 0.547,
    "spider.obj": 0.664,
    "spot.obj": 0.542,
}
GLTF = [name for name in XATLAS if not name.endswith(".obj")]


@pytest.fixture(scope="module")
def results(data, tmp_path_factory):
    """For each mesh, the file written and the figures reported."""
    folder, found = tmp_path_factory.mktemp("meshes"), {}
    for name in XATLAS:
        result = lightmap.unwrap(data / "meshes" / name, gap=5)
        lightmap.save(result, folder / f"{name}.glb")
        found[name] = folder / f"{name}.glb", result.figures()
    return found


@pytest.mark.parametrize("name", XATLAS)
def test_every_triangle_has_its_own_texels_and_more_than_xatlas_gives(results, name):
    path, figures = results[name]
    written = Gltf(path)
    page, labels = check_lightmap(
        written.corners("POSITION"), written.corners("TEXCOORD_1"), 512, 5
    )
    assert labels.max() + 1 == figures["charts"]
    assert page.cover == pytest.approx(figures["cover"], abs=0.005)
    assert page.cover > XATLAS[name]


def test_the_median_cover_is_two_thirds(results):
    assert statistics.median(figures["cover"] for _, figures in results.values()) >= 0.67


@pytest.mark.parametrize("name", GLTF)
def test_all_else_is_drawn_as_before(results, data, name):
    before, after = Gltf(data / "meshes" / name), Gltf(results[name][0])
    for old, new in zip(before.primitives, after.primitives, strict=True):
        for target in (None, *range(len(old.get("targets", ())))):
            for attribute in old["attributes"] if target is None else old["targets"][target]:
                moved = "TEXCOORD_2" if attribute == "TEXCOORD_1" else attribute
                assert np.array_equal(
                    before.drawn(old, attribute, target), after.drawn(new, moved, target)
                )
    for key in ("nodes", "scenes", "skins", "animations", "textures", "extensionsUsed"):
        assert after.tree.get(key) == before.tree.get(key)
    assert after.binary.startswith(before.binary)


@pytest.mark.external
def test_the_validator_finds_no_new_error(results, data, validate):
    before = dict(zip(GLTF, validate(*(data / "meshes" / name for name in GLTF)), strict=True))
    for name, errors in zip(results, validate(*(p for p, _ in results.values())), strict=True):
        assert not Counter(errors) - Counter(before.get(name, ())), name
