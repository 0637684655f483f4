"""Finding and running the engines."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PATIENCE_SECONDS = 180


def need(found, what):
    if not found:
        stop = pytest.fail if os.environ.get("ATLAS_EDITOR_NEEDS_ENGINES") else pytest.skip
        stop(f"{what} is not installed; .ci/setup/engines.sh shows how")
    return found


def program(name):
    return need(os.name == "posix" and shutil.which(name), name)


@contextmanager
def running(command, **options):
    """A process that ends with the block, and its children with it."""
    with subprocess.Popen([*map(str, command)], start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def run(command, **options):
    """What the program printed."""
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options) as process:
        return process.communicate(timeout=PATIENCE_SECONDS)[0].decode(errors="replace")
