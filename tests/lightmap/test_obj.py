import random

import numpy as np
import pytest
from PIL import Image

from atlas_editor import AtlasError, lightmap
from tests.support.texels import Page, flat_areas

ROOF = """\
v 0 0 0
v 1 0 0.5
v 1 1 0.5
v 0 1 0
v 2 0 0
v 2 1 0
vt 0 0
vt 0.5 0
vt 0.5 0.25
vt 0 0.25
f 1/1 2/2 3/3 4/4
f 2/1 5/2 6/3 3/4
"""


@pytest.fixture
def obj(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "roof.obj").write_bytes(text.encode(encoding))
        return tmp_path / "roof.obj"

    return write


def test_v_is_counted_from_the_top(obj, convert):
    written = convert(obj(ROOF))
    assert written.corners("POSITION")[0].tolist() == [[0, 0, 0], [1, 0, 0.5], [1, 1, 0.5]]
    assert written.corners("TEXCOORD_0")[0].tolist() == [[0, 1], [0.5, 1], [0.5, 0.75]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ROOF.replace("\n", "\r\n"), "utf-8-sig"),
        (ROOF.replace("\n", "\r"), "utf-8"),
        ("# © Müller, C:\\art\\\n" + ROOF, "cp1252"),
        (ROOF.replace(" ", " \t ").replace("\n", " # note\n\n  "), "utf-8"),
        (ROOF.replace("2/2 3/3", "2/2 \\\n3/3").rstrip(), "utf-8"),
        (ROOF.replace("2/1 5/2 6/3 3/4", "-5/-4 -2/-3 -1/-2 -4/-1") + "v 9 9 9\n", "utf-8"),
        (ROOF.replace("0.25", "2.5E-1 0").replace("v 2 1 0", "v +2. 1 0 1.0"), "utf-8"),
    ],
)
def test_every_spelling_gives_the_same_file(obj, convert, text, encoding):
    clean, other = convert(obj(ROOF)), convert(obj(text, encoding))
    assert (other.tree, other.binary) == (clean.tree, clean.binary)


@pytest.mark.parametrize("start", range(8))
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_face_keeps_its_outline_and_its_front(obj, convert, start, way):
    outline = np.roll([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], start, 0)
    written = convert(
        obj("".join(f"v {x} {y} 0\n" for x, y in outline[::way]) + "f 1 2 3 4 5 6 7 8")
    )
    areas = way * flat_areas(written.corners("POSITION"))
    assert (areas.min() > 0, areas.sum()) == (True, 7)


def test_a_smoothing_group_gives_shared_normals(obj, convert):
    assert "NORMAL" not in convert(obj(ROOF)).primitives[0]["attributes"]
    normals = convert(obj("s 1\n" + ROOF)).corners("NORMAL")
    assert normals[0, 1] == pytest.approx(normals[2, 0])
    assert normals[0, 0] == pytest.approx(np.array([-1, 0, 2]) / 5**0.5)


FULL = (
    "mtllib my roof.mtl\no house\nusemtl tiles\n"
    + ROOF.replace("f 2", "usemtl glass\nf 2").replace("v 0 0 0", "v 0 0 0 1 0.5 0")
    + "vn 0 0 2\no mast\nf 1//1 2//1 6//1\nl 1 2 3\np 4\n"
)
LIBRARY = "newmtl tiles\nKd 1 0.5 0\nmap_Kd C:\\art\\red tile.png\nnewmtl glass\nd 0.25\n"


@pytest.fixture
def full(obj, tmp_path):
    (tmp_path / "my roof.mtl").write_text(LIBRARY)
    Image.new("RGB", (2, 2), "red").save(tmp_path / "red tile.png")
    return obj(FULL)


def test_objects_materials_colours_and_lines_are_kept(full, convert, tmp_path):
    written = convert(full)
    assert [node["name"] for node in written.tree["nodes"]] == ["house", "mast"]
    assert [primitive["mode"] for primitive in written.primitives] == [4, 4, 4, 1, 0]
    tiles, glass = (each["pbrMetallicRoughness"] for each in written.tree["materials"])
    assert (tiles["baseColorFactor"], glass["baseColorFactor"]) == ([1, 0.5, 0, 1], [1, 1, 1, 0.25])
    image = written.tree["images"][tiles["baseColorTexture"]["index"]]
    assert written.view(image["bufferView"]) == (tmp_path / "red tile.png").read_bytes()
    assert written.corners("COLOR_0")[0, :2].tolist() == [[1, 0.5, 0], [1, 1, 1]]


@pytest.mark.external
def test_the_validator_accepts_a_converted_file(full, convert, tmp_path, validate):
    convert(full)
    assert validate(tmp_path / "out.glb") == [[]]


def test_a_library_outside_the_folder_is_not_read(full, art, tmp_path):
    (art / "a.obj").write_text(FULL.replace("mtllib ", "mtllib ../"))
    notes = lightmap.save(lightmap.unwrap(art / "a.obj", resolution=32), tmp_path / "out.glb")
    assert notes == ["../my roof.mtl is not in the model's folder, so its materials are plain."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1 0 0.5", "1 0 0,5", r'line 2: "0,5" is not a number \(decimals take a point'),
        ("v 2 1 0", "v 2 1", "line 6: it has 2 numbers, not 3"),
        ("v 2 1 0", "v 2 1 nan", "line 6: the position is out of range"),
        ("6/3", "7/3", "line 12: there is no position 7"),
        ("6/3", "0/3", "line 12: there is no position 0"),
        ("6/3", "6/-5", "line 12: there is no UV -5"),
        ("6/3", "six", 'line 12: "six" is not a corner'),
        (" 6/3 3/4", "", "line 12: it has too few corners"),
        ("f ", "# ", "has no faces"),
        ("f 2", "surf 2", "line 12: curves"),
    ],
)
def test_a_fault_is_named_with_its_line(obj, old, new, message):
    with pytest.raises(AtlasError, match=f"roof.obj.*{message}"):
        lightmap.unwrap(obj(ROOF.replace(old, new)))


def test_damage_ends_in_a_result_or_one_error(full, tmp_path):
    outcomes = set()
    odd = [
        "",
        "0",
        "-1",
        "3",
        "1e38",
        "1e-40",
        "nan",
        "9" * 30,
        "/",
        "1//",
        "\\",
        "\0",
        "f",
        "é",
        "s",
    ]
    for seed in range(200):
        chance = random.Random(seed)
        for path, text in ((full, FULL), (tmp_path / "my roof.mtl", LIBRARY)):
            words = text.replace("\n", " \n ").split(" ")
            words[chance.randrange(len(words))] = chance.choice(odd)
            path.write_text(" ".join(words), "utf-8")
        try:
            result = lightmap.unwrap(full, resolution=32)
            lightmap.save(result, tmp_path / "out.glb")
        except AtlasError:
            outcomes.add("refused")
        else:
            outcomes.add("written")
            assert Page(result.uvs().astype(float), 32).layers.max() <= 1
    assert outcomes == {"refused", "written"}


def test_files_are_found_whatever_the_case_of_their_names(obj, convert, tmp_path):
    (tmp_path / "maps").mkdir()
    Image.new("RGB", (2, 2)).save(tmp_path / "maps/tile.png")
    (tmp_path / "roof.mtl").write_text("newmtl tiles\nmap_Kd Maps\\Tile.PNG\n")
    written = convert(obj(f"mtllib ROOF.MTL\nusemtl tiles\n{ROOF}"))
    [image] = written.tree["images"]
    assert written.view(image["bufferView"]) == (tmp_path / "maps/tile.png").read_bytes()
