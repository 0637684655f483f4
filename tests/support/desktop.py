"""A Linux desktop of its own: an X server, a window manager, a mouse and a keyboard."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, suppress

import pytest

PATIENCE_SECONDS = 90


def needs_desktop(*programs):
    missing = [one for one in ("Xvfb", "openbox", "xdotool", *programs) if not shutil.which(one)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {', '.join(missing)}")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


class Desktop(ExitStack):
    def __init__(self, variables):
        super().__init__()
        unwanted = ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS")
        self.variables = {key: value for key, value in variables.items() if key not in unwanted}

    def __enter__(self):
        # Without -noreset, the server restarts when xdotool leaves, and drops a starting openbox.
        server = self.start(
            "Xvfb",
            "-noreset",
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1400x800x24",
            stdout=subprocess.PIPE,
        )
        self.variables["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
        self.start("openbox")
        wait_for(lambda: self.xdotool("get_num_desktops"))
        return self

    def start(self, program, *arguments, stdout=subprocess.DEVNULL):
        """It ends with the desktop, as does all that it starts."""
        command = [shutil.which(program), *arguments]
        process = self.enter_context(
            subprocess.Popen(command, env=self.variables, stdout=stdout, start_new_session=True)
        )
        self.callback(_end_group, process.pid)
        return process

    def xdotool(self, *words):
        command = [shutil.which("xdotool"), *map(str, words)]
        variables = {**self.variables, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(command, env=variables, capture_output=True, timeout=PATIENCE_SECONDS)
        return done.stdout.decode().strip()

    def windows(self, ending):
        """By title, the visible windows whose title has this ending."""
        found = self.xdotool("search", "--onlyvisible", "--name", f"{ending}$").split()
        return {self.xdotool("getwindowname", window): window for window in found}


def _end_group(leader):
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGTERM)
