"""Frames kept from the first time they play."""

import threading
from collections import OrderedDict

from atlas_editor.animation.bitmap import Bitmap
from atlas_editor.animation.source import DEFAULT_SEED, Source

_Recording = tuple[Source, float, int]


class FrameCache:
    """Holds the frames of any number of sources, scales and seeds. Safe to use from any thread.

    Over budget, the recording that played least recently gives up frames, its newest first.
    Dropping the oldest would take from a loop just the frame that it needs next, every time.
    """

    def __init__(self, budget_bytes: int = 256 * 2**20) -> None:
        self.budget_bytes = budget_bytes
        self.bytes = 0
        self.drawn = 0
        """How many frames had to be rasterised."""
        self._recordings: OrderedDict[_Recording, dict[int, Bitmap]] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return sum(map(len, self._recordings.values()))

    def get(self, source: Source, frame: int, scale: float = 1, seed: int = DEFAULT_SEED) -> Bitmap:
        """A frame, drawn now unless it is kept."""
        if kept := self.peek(source, frame, scale, seed):
            return kept
        bitmap = source.render(frame, scale, seed)
        with self._lock:
            self.drawn += 1
            if bitmap.pixels.nbytes > self.budget_bytes:
                return bitmap
            kept = self._recordings.setdefault((source, scale, seed), {}).setdefault(frame, bitmap)
            if kept is bitmap:
                self.bytes += bitmap.pixels.nbytes
                self._shrink()
        return kept

    def peek(
        self, source: Source, frame: int, scale: float = 1, seed: int = DEFAULT_SEED
    ) -> Bitmap | None:
        """A frame if it is kept. Nothing is drawn."""
        key = (source, scale, seed)
        with self._lock:
            if key not in self._recordings:
                return None
            self._recordings.move_to_end(key)
            return self._recordings[key].get(frame)

    def clear(self) -> None:
        with self._lock:
            self._recordings.clear()
            self.bytes = 0

    def _shrink(self) -> None:
        while self.bytes > self.budget_bytes:
            key, frames = next(iter(self._recordings.items()))
            self.bytes -= frames.popitem()[1].pixels.nbytes
            if not frames:
                del self._recordings[key]
