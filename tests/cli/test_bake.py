import numpy as np
import pytest

import atlas_editor
from atlas_editor.animation import Bitmap, load_effect
from tests.support.art import noise, save, solid
from tests.support.effects import SPARKS, write_effect
from tests.support.json_atlas import documents, entries, rebuild


@pytest.fixture
def sparks(tmp_path):
    return write_effect(tmp_path / "sparks.pex", **SPARKS)


def on_screen(bitmap):
    screen = solid(200, 200, (10, 20, 30, 255))
    bitmap.paint(screen, 100, 100)
    return screen


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("scale", [1, 0.5, 1.3])
def test_exported_frames_drawn_at_their_pivot_equal_the_live_effect(cli, sparks, out, scale):
    result = cli("bake", sparks, "-o", out, "--seed", 5, "--scale", scale, "--rotate")
    assert result.exit_code == 0
    assert "additive" in result.stderr
    names, live = [f"sparks/{n:04}" for n in range(12)], load_effect(sparks)
    assert documents(out)[0]["animations"] == {"sparks": names}
    canvases, listed = rebuild(out), entries(out)
    for frame, name in enumerate(names):
        entry, (height, width, _) = listed[name], canvases[name].shape
        assert (entry["blend"], "originalSize" in entry) == ("add", False)
        x, y = entry["pivot"]["x"] * width, entry["pivot"]["y"] * height
        assert (x, y) == pytest.approx((round(x), round(y)))
        baked = Bitmap(canvases[name], -round(x), -round(y), additive=True)
        assert np.array_equal(on_screen(baked), on_screen(live.render(frame, scale, 5)))
    assert any(entry["trimmed"] for entry in listed.values())


def test_a_smaller_variant_is_drawn_afresh_about_the_same_pivot(cli, tmp_path, out):
    moving = write_effect(tmp_path / "dot.pex", speed=33, angle=30, blendFuncDestination=1)
    cli("bake", moving, "-o", out, "--scale", 1, "--scale", 0.45)
    alpha = rebuild(out, "dot@0.45x")["dot/0014"][..., 3]
    pivot = entries(out, "dot@0.45x")["dot/0014"]["pivot"]
    y, x = ((axis + 0.5) * alpha / alpha.sum() for axis in np.indices(alpha.shape))
    centre = x.sum() - pivot["x"] * alpha.shape[1], y.sum() - pivot["y"] * alpha.shape[0]
    assert centre == pytest.approx(0.45 * 16.5 * np.array([0.866, 0.5]), abs=0.3)


def test_the_same_seed_gives_the_same_bytes(cli, sparks, tmp_path):
    for folder, seed in (("a", 0), ("b", 0), ("c", 1)):
        cli("bake", sparks, "-o", tmp_path / folder, "--seed", seed)
    a, b, c = (contents(tmp_path / folder) for folder in "abc")
    assert a == b
    assert a["sparks-0.png"] != c["sparks-0.png"]
    assert "up to date" in cli("bake", sparks, "-o", tmp_path / "c").stdout


def test_variants_are_clips_with_the_following_seeds(cli, sparks, tmp_path, out):
    cli("bake", sparks, "-o", out, "--variants", 2, "--frames", 4, "--name", "fx")
    cli("bake", sparks, "-o", tmp_path / "second", "--seed", 2, "--frames", 4)
    assert list(documents(out, "fx")[0]["animations"]) == ["sparks-1", "sparks-2"]
    first, second = (rebuild(out)[f"sparks-{n}/0003"][..., 3].sum() for n in (1, 2))
    assert first != second == rebuild(tmp_path / "second")["sparks/0003"][..., 3].sum()


def test_equal_frames_share_their_pixels_and_empty_ones_stay(cli, tmp_path, out):
    cli("bake", write_effect(tmp_path / "still.plist"), "-o", out)
    assert len(entries(out)) == 33
    assert len({str(entry["frame"]) for entry in entries(out).values()}) == 2


@pytest.mark.parametrize(
    ("values", "note"),
    [({"duration": 2}, "lasts for 90 frames"), ({"blendFuncDestination": 769}, "exact over black")],
)
def test_the_user_is_told_what_a_bake_loses(cli, tmp_path, out, values, note):
    file = write_effect(tmp_path / "a.pex", **values)
    assert note in cli("bake", file, "-o", out, "--frames", 40).stderr


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--frames", 5_000_000], 2, "from 1 to 100000"),
        (["--fps", 0], 2, "--fps"),
        (["--fps", ""], 2, "--fps"),
        (["--frames", 90_000, "--variants", 100], 1, "9,000,000 frames"),
    ],
)
def test_too_much_is_refused(cli, sparks, out, options, status, cause):
    result = cli("bake", sparks, "-o", out, *options)
    assert result.exit_code == status
    assert cause in result.stderr
    assert not out.exists()


def test_only_an_effect_is_baked(cli, art, out):
    save(art, {"a.png": noise(4, 4)})
    for path in (art, art / "a.png", art / "gone.pex"):
        result = cli("bake", path, "-o", out)
        assert (result.exit_code, str(path) in result.stderr) == (1, True)


def test_an_effect_is_a_source_in_a_project(sparks, art, tmp_path):
    save(art, {"a.png": noise(4, 4)})
    (tmp_path / "atlas.toml").write_text(
        '[atlas.game]\nsources = ["art", "sparks.pex"]\n'
        '[atlas.game.patterns]\n"*.pex" = { fps = 10, variants = 2, loop = false, group = "fx" }\n'
    )
    cast = atlas_editor.preview(tmp_path).cast
    clips = [(clip.name, len(clip.frames), clip.fps, clip.loop) for clip in cast.clips]
    assert clips == [("sparks-1", 4, 10, False), ("sparks-2", 4, 10, False)]
    assert len(cast.sprites) == 9


def test_a_changed_texture_is_baked_again(cli, tmp_path, out):
    file = write_effect(tmp_path / "a.pex", "dot.png")
    for seed in (1, 2):
        save(tmp_path, {"dot.png": noise(8, 8, seed)})
        cli("bake", file, "-o", out)
        assert np.array_equal(rebuild(out)["a/0000"], noise(8, 8, seed))
