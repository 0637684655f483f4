"""Chromium draws our style sheet."""

import html
import re

import pytest

from tests.conformance.browser import chromium
from tests.conformance.programs import run
from tests.conformance.stage import HEIGHT, PIVOT, PIVOTED, TIMES, WIDTH, export
from tests.support.art import load

pytestmark = pytest.mark.external
ATLAS = "1 ü#"


def class_of(name):
    return re.sub("[ /]", "-", f"{ATLAS}-{name.removesuffix('.png')}")


def span(name, x, y, style=""):
    return f'<span class="{html.escape(name)}" style="left:{x}px;top:{y}px;{style}"></span>'


@pytest.mark.parametrize("scale", [1, 2])
def test_sprites_are_drawn_as_their_sources_and_a_clip_plays(scale, art, out, tmp_path):
    stage = export("css", art, out, class_of, ATLAS, scale, filter="nearest")
    scene, spans = stage.scene(ATLAS), []
    # One copy of the stage for each time, with the clip's clock stopped there.
    for row, time in enumerate(TIMES):
        for item in stage.sprites:
            x, y = item["x"], item["y"] + row * HEIGHT
            if item["name"] == class_of("pivoted"):
                # A half turn about the pivot, undone by one about the corner, moves by twice it.
                left, top = PIVOT[0] * PIVOTED.shape[1], PIVOT[1] * PIVOTED.shape[0]
                turned = span(item["name"], 0, 0, "rotate:180deg")
                spans.append(
                    f'<span style="left:{x + left}px;top:{y + top}px;rotate:180deg">{turned}</span>'
                )
            else:
                spans.append(span(item["name"], x, y))
        for item in stage.clips:
            stopped = f"animation-delay:-{time}ms;animation-play-state:paused"
            spans.append(span(class_of("walk-clip"), item["x"], item["y"] + row * HEIGHT, stopped))
    [sheet] = out.glob("*.css")
    (out / "page.html").write_text(
        f'<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="{sheet.as_uri()}">'
        f'<style>span{{position:absolute}}</style><body style="background:{scene["background"]}">'
        + "".join(spans),
        "utf-8",
    )
    shot, window = tmp_path / "shot.png", f"--window-size=600,{HEIGHT * len(TIMES) + 200}"
    options = f"--screenshot={shot}", window, f"--force-device-scale-factor={scale}"
    run([*chromium(tmp_path / "profile"), *options, (out / "page.html").as_uri()])
    picture, height = load(shot)[:, : WIDTH * scale], HEIGHT * scale
    stage.assert_drawn([picture[row * height : (row + 1) * height] for row in range(len(TIMES))])
