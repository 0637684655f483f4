import json
import os
import subprocess
from pathlib import Path

import pytest

from atlas_editor import lightmap
from tests.support.gltf import Builder, Gltf
from tests.support.texels import check_lightmap


@pytest.fixture
def validate():
    """The error codes that Khronos's validator gives each file."""
    if "GLTF_VALIDATOR" not in os.environ:
        pytest.skip("GLTF_VALIDATOR is not set: see .ci/setup/gltf.sh")

    def run(*paths):
        command = ["node", Path(__file__).with_name("validate.js"), *paths]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    return run


@pytest.fixture
def convert(tmp_path):
    """Saves a builder, or takes a file, and returns the result as written."""

    def run(model, name="out.glb", **settings):
        source = model.save(tmp_path / "in.glb") if isinstance(model, Builder) else model
        lightmap.save(lightmap.unwrap(source, **{"resolution": 64} | settings), tmp_path / name)
        return Gltf(tmp_path / name)

    return run


@pytest.fixture
def unwrap(tmp_path):
    """Unwraps one primitive, checks the file, and returns the figures and the lightmap UVs."""

    def run(positions, triangles, uvs=None, resolution=128, gap=2):
        model = Builder()
        source = model.mesh(model.primitive(positions, triangles, uvs)).save(tmp_path / "in.glb")
        result = lightmap.unwrap(source, resolution=resolution, gap=gap)
        lightmap.save(result, tmp_path / "out.glb")
        written = Gltf(tmp_path / "out.glb")
        placed = written.corners("TEXCOORD_1")
        _, labels = check_lightmap(written.corners("POSITION"), placed, resolution, gap)
        assert labels.max() + 1 == result.figures()["charts"]
        return result.figures(), placed

    return run
