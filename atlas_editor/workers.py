"""Work on all cores. Decoders, encoders and kernels release the GIL, so threads are enough."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], None]
"""Told the step, the units done and the units in all, from any thread. It raises to cancel."""

# Past this, threads only queue for the GIL, and each one that encodes holds a page in memory.
_MOST_THREADS = 8


def silent(step: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_THREADS)


def parallel_map(
    work: Callable[[T], R],
    items: Sequence[T],
    progress: Progress = silent,
    step: str = "",
    *,
    weight: Callable[[T], float] | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> list[R]:
    """`work` of each item, in order. Of several failures, the earliest item's is raised.

    The caller's thread takes part, and no item needs a future, which for a small sprite would
    cost as much as the work. With `weight`, heavy items start first, so all threads end together.
    The caller's thread does `meanwhile` before it joins in.
    """
    results: dict[int, R] = {}
    failures: dict[int, BaseException] = {}
    order: Sequence[int] = range(len(items))
    if weight:
        order = sorted(order, key=lambda index: -weight(items[index]))
    waiting = iter(order)

    def drain() -> None:
        while not failures and (index := next(waiting, None)) is not None:
            try:
                progress(step, len(results), len(items))
                results[index] = work(items[index])
            except BaseException as failure:
                failures[index] = failure

    others = [threading.Thread(target=drain) for _ in range(min(thread_count(), len(items)) - 1)]
    for thread in others:
        thread.start()
    try:
        if meanwhile:
            meanwhile()
        drain()
    except BaseException as failure:
        failures[-1] = failure
    for thread in others:
        thread.join()
    if failures:
        raise failures[min(failures)]
    return [results[index] for index in range(len(items))]
