"""The whole way, with a real file manager and the real editor."""

import os

import pytest

from atlas_editor.integration import installing
from tests.support.art import noise, save
from tests.support.desktop import Desktop, needs_desktop, wait_for

pytestmark = [pytest.mark.external, needs_desktop("thunar", "dbus-run-session")]
NAMES = ("-it's $a b", "second")
ICONS_AT = ((210, 128), (285, 128))


def test_a_right_click_opens_the_preview_and_a_second_one_a_tab(art):
    save(art, {f"{name}/a.png": noise(8, 8) for name in NAMES})
    installing.install()
    with Desktop({**os.environ, "NO_AT_BRIDGE": "1"}) as desktop:
        desktop.start("dbus-run-session", "thunar", art)
        (thunar,) = wait_for(lambda: desktop.windows("art - Thunar")).values()
        opened = []
        for name, (x, y) in zip(NAMES, ICONS_AT, strict=True):
            desktop.xdotool("windowactivate", "--sync", thunar)
            desktop.xdotool("sleep", 1, "mousemove", "--window", thunar, x, y, "click", 3)
            wait_for(lambda: desktop.windows("^Thunar"))
            # Custom actions stand just above Properties.
            desktop.xdotool("sleep", 0.5, "key", "End", "Up", "Return")
            title = f"{name} — Atlas Editor"
            opened.append(wait_for(lambda title=title: desktop.windows("Atlas Editor").get(title)))
        assert opened[0] == opened[1]
