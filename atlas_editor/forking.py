"""Working ahead in other processes, for work that is mostly Python, which threads cannot share."""

import glob
import os
import pickle
import signal
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

from atlas_editor import workers

T = TypeVar("T")
R = TypeVar("R")


def ahead(work: Callable[[T], R | None], items: Sequence[T]) -> Generator[R | None, None, None]:
    """`work` of each item in order, or None where the caller must do it itself.

    That is so wherever `work` gives None or raises, or a process is lost. `work` must change
    nothing, since it is stopped without warning when the iterator is closed.
    """
    count = min(workers.thread_count(), len(items))
    # Forking is safe only with one thread, and quick only on Linux, which lists threads here.
    may_fork = count > 1 and len(glob.glob("/proc/self/task/*")) == 1
    forks: list[_Fork] = []
    try:
        with suppress(OSError):
            for first in range(count if may_fork else 0):
                forks.append(_Fork(work, items[first::count], count, forks))
        for fork in forks:
            fork.reader.start()
        for index in range(len(items)):
            yield forks[index % count].results.get() if index % count < len(forks) else None
    finally:
        for fork in forks:
            with suppress(OSError):
                os.kill(fork.process, signal.SIGKILL)
                os.waitpid(fork.process, 0)


class _Fork:
    def __init__(
        self, work: Callable[[T], object], items: Sequence[T], count: int, others: list["_Fork"]
    ) -> None:
        self._pipe, theirs = os.pipe()
        self.process = os.fork()
        if not self.process:
            # With the parent as the only reader, a write fails once the parent is gone.
            for fork in (*others, self):
                os.close(fork._pipe)
            workers.share_cores(count)
            _serve(work, items, theirs)
        os.close(theirs)
        self.results: SimpleQueue[Any] = SimpleQueue()
        self.reader = threading.Thread(target=self._read, args=[len(items)], daemon=True)

    def _read(self, count: int) -> None:
        """At once, so that the process never waits for the caller to catch up."""
        with open(self._pipe, "rb") as pipe:
            for _ in range(count):
                try:
                    self.results.put(pickle.load(pipe))
                except Exception:
                    self.results.put(None)


def _serve(work: Callable[[T], object], items: Sequence[T], pipe: int) -> NoReturn:
    try:
        with open(pipe, "wb") as file:
            for item in items:
                pickle.dump(work(item), file)
                file.flush()
    finally:
        os._exit(0)
