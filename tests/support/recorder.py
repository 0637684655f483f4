"""A stand-in for the program that writes down its arguments, under an awkward path."""

import os
import time

AWKWARD_NAMES = ["a b", 'it\'s "so"', "$HOME `id` $(id)", "-rf", "100%F é;*\\n"]


class Recorder:
    def __init__(self, folder, name='my $tools\' "é" 100%U & co'):
        self.log = folder / "arguments"
        program = folder / name / "atlas-editor"
        program.parent.mkdir()
        program.write_text(
            f'#!/bin/sh\nprintf "%s\\0" "$PWD" "$@" >"{self.log}.new"\n'
            f'mv "{self.log}.new" "{self.log}"\n'
        )
        program.chmod(0o755)
        self.command = [str(program), "--"]

    def opened(self, seconds=20):
        """The absolute paths that the next run is given."""
        deadline = time.monotonic() + seconds
        while not self.log.exists():
            assert time.monotonic() < deadline, "the program was not started"
            time.sleep(0.02)
        folder, dashes, *paths = self.log.read_text().split("\0")[:-1]
        self.log.unlink()
        assert dashes == "--"
        return [os.path.normpath(os.path.join(folder, path)) for path in paths]
