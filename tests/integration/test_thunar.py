"""The whole way, with a real file manager and the real editor."""

import os
import time
from functools import partial

import pytest

from atlas_editor.integration import installing
from tests.support.art import noise, save
from tests.support.desktop import Desktop, needs_desktop, wait_for

pytestmark = [pytest.mark.external, needs_desktop("thunar", "dbus-run-session")]
NAMES = ("-it's $a b", "second")
ICONS_AT = ((210, 128), (285, 128))


def preview(desktop, thunar, name, at):
    """The editor's window once it shows the folder. None if the menu was not there yet."""
    desktop.xdotool("key", "Escape", "windowraise", thunar, "windowactivate", thunar)
    desktop.xdotool("sleep", 1, "mousemove", "--window", thunar, *at, "click", 3, "sleep", 1)
    if not desktop.windows("^Thunar"):
        return None
    # Custom actions stand just above Properties.
    desktop.xdotool("key", "End", "Up", "Return")
    for _ in range(100):
        if window := desktop.windows("Atlas Editor").get(f"{name} — Atlas Editor"):
            return window
        time.sleep(0.1)
    return None


def test_a_right_click_opens_the_preview_and_a_second_one_a_tab(art):
    save(art, {f"{name}/a.png": noise(8, 8) for name in NAMES})
    installing.install()
    with Desktop({**os.environ, "NO_AT_BRIDGE": "1"}) as desktop:
        desktop.start("dbus-run-session", "thunar", art)
        (thunar,) = wait_for(lambda: desktop.windows("art - Thunar")).values()
        opened = [
            wait_for(partial(preview, desktop, thunar, name, at))
            for name, at in zip(NAMES, ICONS_AT, strict=True)
        ]
        assert opened[0] == opened[1]
