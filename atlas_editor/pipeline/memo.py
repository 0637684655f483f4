"""Remembering each stage's results by what they depend on."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Pass the same one to several builds, and each redoes only the stages whose inputs changed."""

    def __init__(self) -> None:
        self._stages: dict[str, list[tuple[Any, Any]]] = {}
        self._lock = threading.Lock()
        self.sprites: dict[Hashable, Any] = {}
        """The last build's sprites, so that one saved file prepares one sprite."""

    def get(self, stage: str, key: object, compute: Callable[[], T], keep: int = 1) -> T:
        """Keys are compared, not hashed: one that is the same object costs nothing."""
        for known, value in self._stages.get(stage, ()):
            if known == key:
                return value
        result = compute()
        with self._lock:
            self._stages[stage] = [(key, result), *self._stages.get(stage, ())][:keep]
        return result

    def branch(self) -> "Memo":
        """A copy for a trial, whose results must not push out the real ones."""
        other = Memo()
        other._stages, other.sprites = dict(self._stages), self.sprites
        return other
