"""A TexturePacker project."""

from pathlib import Path

from atlas_editor.pipeline.containers import Container
from atlas_editor.project.spec import Project


def project(path: Path) -> Project:
    from atlas_editor.formats.readers.tps_project import read_tps_project

    return read_tps_project(path)


CONTAINER = Container(title="TexturePacker project", suffixes=(".tps",), project=project)
