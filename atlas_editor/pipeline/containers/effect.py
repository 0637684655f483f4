"""A particle effect, baked to frames."""

from pathlib import Path

from atlas_editor.pipeline.containers import Container
from atlas_editor.sources.image import Decoded
from atlas_editor.sources.scan import SourceFile
from atlas_editor.workers import Progress


def _accepts(path: Path) -> bool:
    from atlas_editor.animation.effect_file import is_effect

    return is_effect(path)


def _read(file: SourceFile, progress: Progress) -> Decoded:
    from atlas_editor.animation.baking import bake

    return bake(file.path, file.name, file.rule, progress)


CONTAINER = Container(
    title="Particle effect", suffixes=(".pex", ".plist"), accepts=_accepts, read=_read
)
