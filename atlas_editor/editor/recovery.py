"""Unsaved edits, kept in the user's data folder so that a crash loses none."""

import json
from pathlib import Path

from atlas_editor.errors import AtlasError
from atlas_editor.files import read_text, write_atomically
from atlas_editor.hashing import digest_all
from atlas_editor.project.reading import parse_project
from atlas_editor.project.spec import AtlasSpec, Project
from atlas_editor.project.writing import project_text

_HEAD = "# Unsaved edits to "


class Recovery:
    """One project file for each path that was opened, which its first line names."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, origin: Path, project: Project) -> None:
        path = self._path(origin)
        text = f"{_HEAD}{json.dumps(str(origin))}\n{project_text(project, path)}"
        write_atomically(path, text.encode(errors="replace"))

    def forget(self, origin: Path) -> None:
        self._path(origin).unlink(missing_ok=True)

    def recover(self, origin: Path) -> tuple[AtlasSpec, ...] | None:
        path = self._path(origin)
        try:
            return parse_project(read_text(path), path).atlases
        except AtlasError:
            return None

    def origins(self) -> list[Path]:
        """What was being edited when the editor last ended without closing it."""
        heads = (read_text(path).partition("\n")[0] for path in sorted(self._folder.glob("*.toml")))
        named = (Path(json.loads(head[len(_HEAD) :])) for head in heads if head.startswith(_HEAD))
        return [origin for origin in named if origin.exists()]

    def _path(self, origin: Path) -> Path:
        return self._folder / f"{digest_all([str(origin)])}.toml"
