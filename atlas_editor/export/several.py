"""Exporting several atlases. Small ones are packed side by side, and all are written in order."""

from collections.abc import Generator, Sequence
from pathlib import Path

from atlas_editor.export.draft import Draft, make_draft
from atlas_editor.forking import ahead
from atlas_editor.pipeline.inputs import find_files
from atlas_editor.project.spec import AtlasSpec

# A larger atlas keeps all cores busy by itself, and several at once would multiply the memory.
_SMALL_BYTES = 4 * 2**20


def drafts_ahead(
    exports: Sequence[tuple[Path, AtlasSpec]], *, overwrite: bool, repack: bool
) -> Generator[Draft | None, None, None]:
    """For each output folder and atlas, its draft, or None if that must be made in its turn."""

    folders = [folder.resolve() for folder, _ in exports]

    def draft(number: int) -> Draft | None:
        output, spec = exports[number]
        if _may_read(spec, set(folders[:number])):
            return None
        files = find_files(spec)
        if sum(file.stamp.size for file in files) > _SMALL_BYTES:
            return None
        return make_draft(spec, output, overwrite=overwrite, repack=repack, files=files)

    return ahead(draft, range(len(exports)))


def _may_read(spec: AtlasSpec, outputs: set[Path]) -> bool:
    """Whether exports to those folders could change the atlas. A file can refer to any other."""
    return any(
        not source.is_dir() or source.is_relative_to(output) or output.is_relative_to(source)
        for source in map(Path.resolve, (*spec.sources, *spec.overlay))
        for output in outputs
    )
