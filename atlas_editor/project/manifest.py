"""`NAME.manifest`: the files that an export wrote, and where it put each sprite."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from atlas_editor.errors import AtlasError
from atlas_editor.files import read_bytes
from atlas_editor.geometry import Size

SUFFIX = ".manifest"
VERSION = 1
_APP = "atlas-editor"
_MARK = f'"app": "{_APP}"'.encode()


class KeptSprite(NamedTuple):
    page: int
    x: int
    y: int
    orientation: int
    width: int
    height: int
    digest: str
    vertices: int = 0
    """Of its mesh; 0 for a plain quad."""


@dataclass(frozen=True)
class KeptLayout:
    settings: str
    """A hash of the settings that the places are valid under."""
    pages: tuple[Size, ...]
    sprites: Mapping[str, KeptSprite]


@dataclass(frozen=True)
class Manifest:
    inputs: str = ""
    """A hash of all that the export depends on. Empty while an export is under way."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Content hashes, by path below the output folder."""
    pending: Mapping[str, str] = field(default_factory=dict)
    """Likewise for files that an unfinished export may already have put in place."""
    layouts: Mapping[str, KeptLayout] = field(default_factory=dict)
    """By format and scale."""

    @property
    def owned(self) -> set[str]:
        return {*self.files, *self.pending}


def manifest_path(folder: Path, name: str) -> Path:
    return folder / f"{name}{SUFFIX}"


def stays_inside(path: str) -> bool:
    """Whether a relative path names something below its folder, on every system."""
    windows = PureWindowsPath(path)
    plain = PurePosixPath(path).as_posix() == path and "\0" not in path
    return plain and bool(windows.parts) and not windows.anchor and ".." not in windows.parts


def read_manifest(path: Path) -> Manifest | None:
    """None if there is no file, or it is another program's."""
    if not path.is_file() or _MARK not in (data := read_bytes(path)):
        return None
    try:
        return _parse(json.loads(data), path)
    except (ValueError, TypeError, KeyError, AttributeError) as problem:
        raise AtlasError(
            f"{path} is damaged, perhaps by a merge. "
            "Restore it, or delete it and export with --overwrite."
        ) from problem


def _parse(table: dict[str, Any], path: Path) -> Manifest:
    if table["version"] > VERSION:
        raise AtlasError(f"{path} was written by a newer Atlas Editor. Update Atlas Editor.")
    layouts = {
        key: KeptLayout(
            layout["settings"],
            tuple(Size(*map(int, size.split())) for size in layout["pages"]),
            {name: _sprite(line) for name, line in layout["sprites"].items()},
        )
        for key, layout in table["layouts"].items()
    }
    manifest = Manifest(table["inputs"], {**table["files"]}, {**table.get("pending", {})}, layouts)
    if not all(map(stays_inside, manifest.owned)):
        raise ValueError("a file lies outside the output folder")
    return manifest


def _sprite(line: str) -> KeptSprite:
    *numbers, digest, vertices = line.split()
    page, x, y, orientation, width, height = map(int, numbers)
    return KeptSprite(page, x, y, orientation, width, height, digest, int(vertices))


def manifest_bytes(manifest: Manifest) -> bytes:
    """One line for each file and each sprite, so that a change is a small diff."""
    layouts = {
        key: {
            "settings": layout.settings,
            "pages": [f"{size.width} {size.height}" for size in layout.pages],
            "sprites": {name: " ".join(map(str, kept)) for name, kept in layout.sprites.items()},
        }
        for key, layout in manifest.layouts.items()
    }
    table = {
        "app": _APP,
        "version": VERSION,
        "inputs": manifest.inputs,
        "files": dict(sorted(manifest.files.items())),
        **({"pending": dict(sorted(manifest.pending.items()))} if manifest.pending else {}),
        "layouts": layouts,
    }
    return (json.dumps(table, indent=1, ensure_ascii=False) + "\n").encode()
