"""Finding the images below a folder."""

import os
import sys
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from atlas_editor.errors import AtlasError
from atlas_editor.limits import MAX_SPRITES
from atlas_editor.project import manifest
from atlas_editor.project.rules import NO_RULE, Rule, matcher
from atlas_editor.workers import Progress, silent

_STEP = "Scanning"
IMAGE_SUFFIXES = (
    ".png", ".apng", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".tif", ".tiff", ".gif", ".psd",
    ".svg",
)  # fmt: skip
SIDECAR_SUFFIX = ".meta"
UNITY_PROJECT_MARKS = frozenset({"Assets", "ProjectSettings"})
UNITY_ASSET_FOLDERS = ("Assets", "Packages")


class Stamp(NamedTuple):
    """A file as it stood when it was seen. Any save gives another stamp."""

    path: str
    size: int
    changed: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class SourceFile:
    name: str
    """Its path below the source folder, with `/`."""
    stamp: Stamp
    rule: Rule = NO_RULE
    """The part of the user's rules that changes what reading the file gives."""
    sidecar: Stamp | None = None
    """The `.meta` file beside it, which is read with it."""

    @property
    def path(self) -> Path:
        return Path(self.stamp.path)


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def stamp_of(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        # Reading it will fail too, and say why.
        return Stamp(path, 0, ())
    return Stamp(path, status.st_size, (status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def scan(
    source: Path, exclude: tuple[str, ...] = (), progress: Progress = silent
) -> list[SourceFile]:
    """The images of a folder, in no order, or a file by itself.

    Hidden files are passed over, and so are the pages of our own exports.
    """
    if not source.exists():
        raise AtlasError(f"{source} does not exist. Check the path.")
    if not source.is_dir():
        has_sidecar = is_image(source.name) and os.path.isfile(f"{source}{SIDECAR_SUFFIX}")
        return [_source_file(source.name, str(source), has_sidecar)]
    images: list[tuple[str, str]] = []
    described: set[str] = set()
    exported: set[str] = set()
    excluded = matcher(exclude)
    for name, path in _walk(source, exclude):
        progress(_STEP, 0, 0)
        if name.endswith(manifest.SUFFIX):
            record = manifest.read_manifest(Path(path)) or manifest.Manifest()
            folder = name[: name.rfind("/") + 1]
            exported.update(composed(folder + written) for written in record.owned)
        elif name.endswith(SIDECAR_SUFFIX):
            described.add(name.removesuffix(SIDECAR_SUFFIX))
        elif is_image(name) and not excluded(name):
            images.append((name, path))
            check_count(len(images) - len(exported), source)
    files: list[SourceFile] = []
    for name, path in images:
        progress(_STEP, len(files), len(images))
        files.append(_source_file(name, path, name in described))
    return [file for file in files if file.name not in exported]


def check_count(sprites: int, source: Path) -> None:
    if sprites > MAX_SPRITES:
        raise AtlasError(
            f"{source} has more than {MAX_SPRITES:,} sprites, the limit for one atlas. "
            "Pack its subfolders one by one."
        )


def composed(name: str) -> str:
    if sys.getfilesystemencoding() == "ascii":
        name = name.encode(errors="surrogateescape").decode(errors="surrogateescape")
    # macOS spells é as two characters; the name must be the same on every system.
    return unicodedata.normalize("NFC", name)


def _source_file(name: str, path: str, has_sidecar: bool) -> SourceFile:
    sidecar = stamp_of(path + SIDECAR_SUFFIX) if has_sidecar else None
    return SourceFile(composed(name), stamp_of(path), sidecar=sidecar)


def _walk(root: Path, exclude: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The name and path of each file. Links wait until last, so a folder keeps its real name."""
    excluded = matcher(exclude)
    seen = {str(parent) for parent in root.resolve().parents}
    folders = deque([("", str(root))])
    while folders:
        prefix, folder = folders.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        for entry in _entries(folder):
            name = prefix + entry.name
            if not entry.is_dir():
                if entry.is_file() or not os.path.exists(entry.path):
                    yield name, entry.path
            elif not excluded(f"{name}/"):
                queue = folders.append if entry.is_symlink() else folders.appendleft
                queue((f"{name}/", entry.path))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise AtlasError(f"{folder} cannot be read: {error.strerror}.") from error
    if UNITY_PROJECT_MARKS.issubset(entry.name for entry in shown):
        # The rest of a Unity project is its cache, its builds and our backups.
        shown = [entry for entry in shown if entry.name in UNITY_ASSET_FOLDERS]
    return sorted(shown, key=lambda entry: entry.name)
