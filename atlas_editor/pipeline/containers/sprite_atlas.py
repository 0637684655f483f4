"""Unity's Sprite Atlas."""

from pathlib import Path

from atlas_editor.pipeline.containers import Container
from atlas_editor.project.spec import Project


def _project(path: Path) -> Project:
    from atlas_editor.unity.atlas_project import open_sprite_atlas

    return open_sprite_atlas(path)


CONTAINER = Container(
    title="Unity Sprite Atlas", suffixes=(".spriteatlas", ".spriteatlasv2"), project=_project
)
