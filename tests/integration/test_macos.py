import plistlib
import subprocess
import sys

import pytest

from atlas_editor.integration import installing
from tests.support.recorder import AWKWARD_NAMES, Recorder


@pytest.mark.skipif(sys.platform == "win32", reason="needs /bin/sh")
def test_the_quick_action_passes_folders_on_intact(home, tmp_path, monkeypatch):
    monkeypatch.setattr(installing, "_system", lambda: "macos")
    recorder = Recorder(tmp_path)
    installing.install(recorder.command)
    contents = home / "Library/Services/Preview Atlas.workflow/Contents"
    (service,) = plistlib.loads((contents / "Info.plist").read_bytes())["NSServices"]
    (step,) = plistlib.loads((contents / "document.wflow").read_bytes())["actions"]
    run, folders = step["action"]["ActionParameters"], [f"/{name}" for name in AWKWARD_NAMES]
    subprocess.run([run["shell"], "-c", run["COMMAND_STRING"], "-", *folders], check=True)
    assert (service["NSMenuItem"]["default"], recorder.opened()) == ("Preview Atlas", folders)
    installing.remove()
    assert not list(home.iterdir())
