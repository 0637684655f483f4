"""Which sprites are frames of one animation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from atlas_editor.project.rules import Rule
from atlas_editor.sources.image import SourceImage
from atlas_editor.sprites.names import split_extension

DEFAULT_FPS = 12.0
_FEWEST_GUESSED_FRAMES = 3
_NUMBERED = re.compile(r"(.*?)[-_ ./]?[0-9]+")


@dataclass(frozen=True, slots=True)
class Clip:
    name: str
    frames: tuple[str, ...]
    """Sprites' names, in playing order."""
    milliseconds: tuple[float, ...]
    """How long each frame shows."""
    fps: float
    loop: bool
    guessed: bool
    """Found from numbered files alone, so it may never rename a sprite or fail an export."""


def find_clips(ruled: Sequence[tuple[SourceImage, Rule]]) -> tuple[Clip, ...]:
    """The clips that rules declare, then runs of numbered files with one canvas size."""
    declared: dict[str, list[tuple[SourceImage, Rule]]] = {}
    numbered: dict[str, list[tuple[SourceImage, Rule]]] = {}
    for image, rule in ruled:
        if rule.clip:
            declared.setdefault(rule.clip, []).append((image, rule))
        elif rule.clip is None and (match := _NUMBERED.fullmatch(split_extension(image.name)[0])):
            numbered.setdefault(match[1] or "frames", []).append((image, rule))
    guessed = [
        _clip(name, frames, guessed=True)
        for name, frames in numbered.items()
        if len(frames) >= _FEWEST_GUESSED_FRAMES
        and len({image.size for image, _ in frames}) == 1
        and name not in declared
    ]
    return (*(_clip(name, frames, guessed=False) for name, frames in declared.items()), *guessed)


def _clip(name: str, frames: list[tuple[SourceImage, Rule]], guessed: bool) -> Clip:
    fps = next((rule.fps for _, rule in frames if rule.fps), None)
    loop = next((rule.loop for _, rule in frames if rule.loop is not None), True)
    times = tuple(
        1000 / fps if fps else image.milliseconds or 1000 / DEFAULT_FPS for image, _ in frames
    )
    names = tuple(image.name for image, _ in frames)
    return Clip(name, names, times, fps or round(1000 / min(times), 3), loop, guessed)
