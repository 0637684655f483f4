"""Procedural animation: sources that draw frame n, a lazy cache of their frames, and particles."""

from atlas_editor.animation.bitmap import Bitmap
from atlas_editor.animation.cache import FrameCache
from atlas_editor.animation.effect import load_effect
from atlas_editor.animation.playback import Playback, Pool
from atlas_editor.animation.source import Bounds, Canvas, Source

__all__ = [
    "Bitmap",
    "Bounds",
    "Canvas",
    "FrameCache",
    "Playback",
    "Pool",
    "Source",
    "load_effect",
]
