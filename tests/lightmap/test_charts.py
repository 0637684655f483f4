import numpy as np
import pytest

from atlas_editor import AtlasError
from tests.support.gltf import Builder, cube, sheet, together
from tests.support.texels import Page, check_lightmap, flat_areas, islands

NO_REPAIRS = {"missing": 0, "collapsed": 0, "scattered": 0, "overlapping": 0}


def tile(x, y, z=0):
    positions, triangles, uvs = sheet(1, 1)
    return positions + np.array([x, y, z]), triangles, uvs


def edge_lengths(corners):
    return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)


def test_the_judge_sees_an_overlap_and_a_gap_that_is_one_short():
    left = np.array([[[1, 1], [5, 1], [5, 5]]]) / 16
    assert Page(np.concatenate([left, left + 1 / 16]), 16).layers.max() == 2
    apart = np.concatenate([left, np.array([[[7.5, 1], [12, 1], [7.5, 5]]]) / 16])
    assert Page(apart, 16).keeps_gap(islands(apart), 2)
    assert not Page(apart, 16).keeps_gap(islands(apart), 3)


def test_one_square_fills_the_page_but_for_its_border(unwrap):
    figures, _ = unwrap(*sheet(4, 4))
    assert (figures["charts"], figures["repairs"]) == (1, NO_REPAIRS)
    assert figures["cover"] == pytest.approx((126 / 128) ** 2, abs=0.002)
    assert figures["texel_density"] == pytest.approx(126 / 4, rel=0.001)


@pytest.mark.parametrize("stretch", [[[1, 0], [0, 0.05]], [[3, 2], [-1, 0.5]], [[-1, 0], [0, 1]]])
def test_texels_are_square_however_the_uvs_were_stretched(unwrap, stretch):
    positions, triangles, uvs = sheet(5, 4)
    figures, placed = unwrap(positions, triangles, uvs @ stretch)
    wanted = edge_lengths(positions[triangles]) * figures["texel_density"]
    assert edge_lengths(placed) * 128 == pytest.approx(wanted, rel=1e-3)


def test_a_wall_of_repeated_tiles_becomes_one_chart(unwrap):
    figures, _ = unwrap(*together(*(tile(x, y) for x in range(4) for y in range(3))))
    assert (figures["charts"], figures["joins"], figures["repairs"]) == (1, 11, NO_REPAIRS)


def test_tiles_are_not_joined_round_a_hard_corner(unwrap):
    positions, triangles, uvs = tile(0, 0)
    wall = positions[:, [2, 1, 0]] + (1, 0, 0)
    figures, _ = unwrap(*together(tile(0, 0), (wall, triangles, uvs)))
    assert (figures["charts"], figures["joins"]) == (2, 0)


def test_a_join_that_would_overlap_is_not_made(unwrap):
    """A ramp of tiles winds one and a half times round a pillar."""
    ring = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)]
    tiles = []
    for step in range(12):
        positions, triangles, uvs = tile(*ring[step % 8])
        angles = np.arctan2(positions[:, 1] - 1.5, positions[:, 0] - 1.5) / (2 * np.pi)
        positions[:, 2] = 0.01 * (angles + np.round(step / 8 - 3 / 8 - angles))
        tiles.append((positions, triangles, uvs))
    figures, _ = unwrap(*together(*tiles))
    assert 2 <= figures["charts"] <= 3


def test_mirrored_halves_are_kept_apart(unwrap):
    positions, triangles, uvs = sheet(4, 4)
    figures, _ = unwrap(positions, triangles, np.abs(uvs - (0.5, 0)))
    assert (figures["charts"], figures["repairs"]) == (2, NO_REPAIRS)


def test_front_and_back_faces_get_a_chart_each(unwrap):
    positions, triangles, uvs = sheet(3, 3)
    both = np.concatenate([triangles, triangles[:, ::-1]])
    assert unwrap(positions, both, uvs)[0]["charts"] == 2
    assert unwrap(positions, both)[0]["charts"] == 2


@pytest.mark.parametrize(
    ("uvs", "repair"),
    [
        (None, "missing"),
        (np.full((8, 2), np.nan), "missing"),
        (np.full((8, 2), 0.25), "collapsed"),
        (np.linspace((0.1, 0.3), (0.7, 0.9), 8), "collapsed"),
    ],
)
def test_a_cube_without_usable_uvs_is_projected_face_by_face(unwrap, uvs, repair):
    figures, _ = unwrap(*cube(), uvs)
    assert (figures["charts"], figures["repairs"]) == (6, NO_REPAIRS | {repair: 12})


def test_a_strip_that_is_nearly_collapsed_gets_its_share(unwrap):
    positions, triangles, uvs = sheet(4, 4)
    uvs[uvs[:, 0] == 1, 0] = 0.751
    figures, placed = unwrap(positions, triangles, uvs)
    assert figures["repairs"]["collapsed"] == 8
    assert np.abs(flat_areas(placed)).std() < 1e-6


def test_an_island_that_winds_over_itself_is_split(unwrap):
    positions, triangles, uvs = sheet(30, 2)
    wound = (2 - uvs[:, 1]) * np.exp(3j * np.pi * uvs[:, 0])
    figures, _ = unwrap(positions, triangles, np.stack([wound.real, wound.imag], 1))
    assert figures["charts"] >= 2
    assert 30 <= figures["repairs"]["overlapping"] <= 80


def test_faces_that_all_have_the_same_uvs_are_projected_together(unwrap):
    positions, triangles, _ = sheet(30, 30)
    uvs = np.tile([[0, 0], [1, 0], [0, 1]], (len(triangles), 1))
    figures, _ = unwrap(positions[triangles].reshape(-1, 3), None, uvs)
    assert (figures["charts"], figures["repairs"]) == (1, NO_REPAIRS | {"scattered": 1800})


def test_a_rough_scan_is_not_shattered(unwrap):
    noise = np.random.default_rng(1).normal
    figures, _ = unwrap(*sheet(120, 120, lambda x, y: noise(0, 0.35, x.shape))[:2])
    assert figures["charts"] < 40


def test_a_large_page_keeps_the_gap_on_its_coarser_grid(unwrap):
    figures, _ = unwrap(*cube(), resolution=1100, gap=3)
    assert figures["cover"] > 0.64


def test_a_triangle_without_area_takes_no_room(unwrap):
    positions, triangles, uvs = sheet(2, 2)
    figures, placed = unwrap(positions, np.vstack([triangles, [0, 1, 2], [4, 4, 5]]), uvs)
    assert (figures["charts"], figures["triangles_without_area"]) == (1, 2)
    assert not np.ptp(placed[-2:], axis=1).any()


def test_a_long_road_is_cut_so_that_it_fills_the_page(unwrap):
    figures, _ = unwrap(*sheet(200, 2), resolution=256)
    assert figures["cuts"] > 0
    assert figures["cover"] > 0.6


def test_nodes_scale_their_meshes_and_the_largest_instance_counts(convert):
    model = Builder()
    model.mesh(model.primitive(*sheet(1, 1))).mesh(model.primitive(*sheet(1, 1)))
    child = model.add("nodes", {"mesh": 1, "rotation": [0, 0, 0.5**0.5, 0.5**0.5]})
    model.add("nodes", {"children": [child], "matrix": np.diag([3.0, 2, 1, 1]).ravel().tolist()})
    small, large = edge_lengths(convert(model).corners("TEXCOORD_1")[::2])
    assert large[1:] / small[1:] == pytest.approx([2, 3], rel=1e-3)


def test_a_mesh_that_starts_scaled_to_nothing_is_still_laid_out(convert):
    model = Builder()
    written = convert(model.mesh(model.primitive(*cube()), scale=[0, 0, 0]))
    check_lightmap(written.corners("POSITION"), written.corners("TEXCOORD_1"), 64, 2)


def test_too_many_charts_name_the_resolution_that_holds_them(unwrap):
    pieces = together(*(tile(0, 0, z) for z in range(50)))
    with pytest.raises(AtlasError, match=r"50 charts.* resolution of 24"):
        unwrap(*pieces, resolution=23)
    assert unwrap(*pieces, resolution=24)[0]["charts"] == 50


@pytest.mark.parametrize("seed", range(24))
def test_any_crumpled_sheet_with_any_uvs_can_be_baked(unwrap, seed):
    random = np.random.default_rng(seed)
    positions, triangles, uvs = sheet(*random.integers(1, 12, 2))
    positions += random.normal(size=positions.shape) * random.choice([0, 0.1, 2])
    uvs += random.normal(size=uvs.shape) * random.choice([0, 0.03, 0.5])
    uvs = np.round(uvs * 4) / 4 if seed % 3 == 0 else uvs
    strays = random.integers(0, len(positions), (seed % 7, 3))
    triangles = np.concatenate([triangles, triangles[: seed % 4], strays])
    unwrap(positions * 10.0 ** random.integers(-6, 7), triangles, uvs, 96, seed % 4)
