"""Each case runs in a process of its own, since only one with a single thread forks."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems work in turn")

START = """
import os, threading, time
from atlas_editor import forking, workers
workers.thread_count = lambda: 2
"""


def printed(program):
    command = [sys.executable, "-c", START + program]
    root = Path(__file__).parents[1]
    # The pipe closes only when every forked process is gone too.
    return subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=20).stdout


def test_results_come_in_order_from_other_processes():
    assert (
        printed("""
done = list(forking.ahead(lambda n: (n, os.getpid(), bytes(200_000)), range(5)))
print([one[0] for one in done], len({one[1] for one in done} - {os.getpid()}))
""").strip()
        == "[0, 1, 2, 3, 4] 2"
    )


@pytest.mark.parametrize("failure", ["1 / 0", "os.kill(os.getpid(), 9)", "threading.Lock()"])
def test_what_a_failed_process_had_left_is_the_callers_to_do(failure):
    program = f"print(list(forking.ahead(lambda n: {failure} if n == 3 else n, range(6))))"
    assert printed(program).strip() == "[0, 1, 2, None, 4, None]"


def test_a_process_with_other_threads_does_not_fork():
    assert (
        printed("""
threading.Thread(target=time.sleep, args=[60], daemon=True).start()
print(list(forking.ahead(str, range(2))))
""").strip()
        == "[None, None]"
    )


@pytest.mark.parametrize(
    ("seconds", "end"), [(60, "results.close()"), (0.05, "os.kill(os.getpid(), 9)")]
)
def test_no_process_outlives_its_use(seconds, end):
    assert (
        printed(f"""
results = forking.ahead(lambda n: time.sleep({seconds}) if n else n, range(5000))
print(next(results), flush=True)
{end}
""").strip()
        == "0"
    )
