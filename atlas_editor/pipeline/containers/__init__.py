"""Files other than images that can be packed. Each module here has a `CONTAINER`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from atlas_editor.discovery import modules
from atlas_editor.project.spec import Project
from atlas_editor.sources.image import Decoded
from atlas_editor.sources.scan import SourceFile
from atlas_editor.workers import Progress


@dataclass(frozen=True, kw_only=True)
class Container:
    title: str
    suffixes: tuple[str, ...]
    accepts: Callable[[Path], bool] = lambda path: True
    """Tells apart two kinds of file that have one suffix."""
    read: Callable[[SourceFile, Progress], Decoded] | None = None
    """For a file that holds sprites."""
    project: Callable[[Path], Project] | None = None
    """For another tool's project."""


def containers() -> list[Container]:
    return [module.CONTAINER for module in modules(__name__)]


def container_for(path: Path) -> Container | None:
    suited = (one for one in containers() if path.name.lower().endswith(one.suffixes))
    return next((one for one in suited if one.accepts(path)), None)
