import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support.art import noise, save, stretched
from tests.support.json_atlas import entries, rebuild

ROOT = Path(__file__).parents[2]


def test_each_folder_becomes_an_atlas(cli, tmp_path, out):
    folders = [save(tmp_path / name, {f"{name}.png": noise(4, 4)}) for name in ("ui", "fx")]
    assert cli("pack", *folders, "-o", out).exit_code == 0
    assert (set(rebuild(out, "ui")), set(rebuild(out, "fx"))) == ({"ui.png"}, {"fx.png"})


def test_two_folders_with_one_name_are_refused(cli, tmp_path, out):
    folders = [save(tmp_path / parent / "ui", {"a.png": noise(4, 4)}) for parent in "ab"]
    assert "would both be exported" in cli("pack", *folders, "-o", out).stderr
    assert not out.exists()


def test_an_option_beats_the_project_which_beats_the_default(cli, art, out):
    save(art, {"a.png": noise(4, 4)})
    (art / "atlas.toml").write_text(
        '[atlas.x]\nsources = ["."]\nborder = 3\nsquare = true\nscale = 2'
    )
    assert cli("pack", art, "-o", out, "--border", 5).exit_code == 0
    assert entries(out)["a.png"]["frame"] == {"x": 5, "y": 5, "w": 8, "h": 8}


def test_several_formats_get_a_subfolder_each(cli, art, out):
    cli("pack", save(art, {"a.png": noise(4, 4)}), "-o", out, "--format", "json", "--format", "css")
    assert sorted(path.name for path in out.iterdir()) == ["art.manifest", "css", "json"]


def test_an_overlay_overrides_by_name_and_the_report_says_what_changed(cli, art, out, tmp_path):
    cli("pack", save(art, {"a.png": noise(4, 4), "b.png": noise(5, 5)}), "-o", out)
    patch = save(tmp_path / "patch", {"a.png": noise(4, 4, 7), "c.png": noise(2, 2)})
    said = cli("pack", art, "-o", out, "--overlay", patch).stdout
    assert (rebuild(out)["a.png"] == noise(4, 4, 7)).all()
    assert "sprites added: c.png\n  sprites changed: a.png\n" in said


def test_a_dry_run_writes_nothing(cli, art, out):
    assert (
        "dry run" in cli("pack", save(art, {"a.png": noise(4, 4)}), "-o", out, "--dry-run").stdout
    )
    assert not out.exists()


def test_a_sprite_that_is_too_large_is_told_its_way_out(cli, art, out):
    result = cli("pack", save(art, {"banner.png": stretched(2300, 9, 4)}), "-o", out)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("error: banner.png is 2300×9, but pages are at most 2048×2048.")
    assert "--auto-slice" in result.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["--padding", "-1"],
        ["--max-size", "20000"],
        ["--scale", "nan"],
        ["--format", "pixy"],
        ["--nope"],
    ],
)
def test_wrong_usage_exits_with_2(cli, art, out, words):
    assert cli("pack", art, "-o", out, *words).exit_code == 2


def test_bad_input_exits_with_1(cli, art, out):
    assert cli("pack", art).exit_code == 2
    for source, cause in ((art, "has no images"), (art / "nope", "does not exist")):
        result = cli("pack", source, "-o", out)
        assert (result.exit_code, cause in result.stderr) == (1, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_editor_says_so(cli, art, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    result = cli(art)
    assert (result.exit_code, "no display" in result.stderr) == (1, True)


def imported_by(*words):
    command = [sys.executable, "-X", "importtime", "-m", "atlas_editor", *map(str, words)]
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=ROOT, errors="replace"
    )
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_and_an_unchanged_export_load_no_heavy_library(cli, art, out):
    for_help = imported_by("--help")
    assert "click" in for_help
    assert not for_help & {"numpy", "numba", "PySide6"}
    cli("pack", save(art, {"a.png": noise(4, 4)}), "-o", out)
    assert not imported_by("pack", art, "-o", out) & {"llvmlite", "numba", "PySide6"}


def test_kernels_that_were_compiled_once_need_no_numba(art, out):
    save(art, {"a.png": noise(40, 40), "b.png": np.triu(noise(50, 50).T).T})
    imported_by("pack", art, "-o", out / "first", "--shapes")
    again = imported_by("pack", art, "-o", out / "second", "--shapes")
    assert "llvmlite" in again
    assert "numba" not in again


def test_a_header_that_claims_too_much_gets_one_message_and_no_warning(art, out):
    Image.new("RGB", (1, 1)).save(art / "a.bmp")
    data = bytearray((art / "a.bmp").read_bytes())
    struct.pack_into("<2i", data, 18, 20_000, 20_000)
    (art / "a.bmp").write_bytes(data)
    command = [sys.executable, "-m", "atlas_editor", "pack", art, "-o", out]
    done = subprocess.run(command, capture_output=True, cwd=ROOT)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, line[:6]) == (1, b"error:")
    assert b"at most 16,384 pixels" in line
