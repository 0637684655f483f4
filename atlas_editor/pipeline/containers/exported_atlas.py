"""An exported atlas, ours or another tool's, as a source of sprites."""

from dataclasses import replace
from pathlib import Path

from atlas_editor.formats.format import format_named
from atlas_editor.formats.readers.data_file import DATA_SUFFIXES, is_data_file
from atlas_editor.formats.readers.pages import read_atlas
from atlas_editor.formats.sheet import Sheet
from atlas_editor.pipeline.containers import Container
from atlas_editor.pipeline.exported import Exported, open_exported
from atlas_editor.pipeline.recover import as_frame, map_settings, recover, with_clips
from atlas_editor.project import manifest
from atlas_editor.project.settings import Settings
from atlas_editor.project.spec import AtlasSpec, Project, file_safe
from atlas_editor.sources.image import Decoded
from atlas_editor.sources.scan import SourceFile, is_image
from atlas_editor.workers import Progress


def read(file: SourceFile, progress: Progress) -> Decoded:
    atlas = open_exported(file.path, progress)
    images, others = with_clips(recover(atlas), atlas.sheet.clips)
    named, notes = {image.name: image for image in images}, list(atlas.notes)
    for clip in others:
        copies = {f"{clip.name}/{at:04}": name for at, name in enumerate(clip.frames)}
        if copies.keys() & named.keys():
            notes.append(f'The clip "{clip.name}" is left out: its frames are not in name order.')
            continue
        for (copy, name), time in zip(copies.items(), clip.milliseconds, strict=True):
            named[copy] = as_frame(replace(named[name], name=copy), clip, time)
        notes.append(
            f'The clip "{clip.name}" repeats, shares or reorders frames, so it gets its own, '
            f"from {clip.name}/0000 on. They take no more room."
        )
    if atlas.sheet.scale != 1:
        notes.append(
            f"It was exported at scale {atlas.sheet.scale:g}. Its sprites keep that size, "
            "which counts as scale 1 from here on."
        )
    return Decoded(
        images=tuple(named.values()),
        digest=atlas.digest,
        notes=tuple(f"{file.name}: {note}" for note in notes),
        also_read=tuple(map(str, atlas.files)),
    )


def project(path: Path) -> Project:
    return Project((_spec(path, read_atlas(path)[0].sheet),))


def as_it_was(atlas: Exported) -> Project:
    """A project that exports what the game already loads: the same format, alpha and names."""
    sheet = atlas.sheet
    said = {
        "alpha": sheet.settings.alpha,
        "shapes": any(frame.mesh for frame in sheet.frames),
        "name_extensions": any(is_image(frame.name) for frame in sheet.frames) or None,
    }
    cannot = format_named(sheet.settings.format[0]).cannot
    spec = _spec(atlas.path, sheet).with_settings(
        format=sheet.settings.format,
        max_size=tuple(map(max, Settings().max_size, *(page.size for page in sheet.pages))),
        **{key: value for key, value in said.items() if (key, value) not in cannot},
    )
    return Project((spec,))


def _spec(path: Path, sheet: Sheet) -> AtlasSpec:
    settings = Settings(**map_settings(sheet))
    return AtlasSpec(name=file_safe(sheet.name), sources=(path,), settings=settings)


CONTAINER = Container(
    title="Exported atlas",
    suffixes=(*DATA_SUFFIXES, manifest.SUFFIX),
    accepts=lambda path: path.suffix.lower() == manifest.SUFFIX or is_data_file(path),
    read=read,
    project=project,
)
