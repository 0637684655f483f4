"""An exported atlas, ours or another tool's, as a source of sprites."""

from dataclasses import replace
from pathlib import Path

from atlas_editor.formats.readers.data_file import DATA_SUFFIXES, is_data_file
from atlas_editor.formats.readers.pages import read_atlas
from atlas_editor.pipeline.containers import Container
from atlas_editor.pipeline.exported import open_exported
from atlas_editor.pipeline.recover import as_frame, map_settings, recover, with_clips
from atlas_editor.project import manifest
from atlas_editor.project.settings import Settings
from atlas_editor.project.spec import AtlasSpec, Project, file_safe
from atlas_editor.sources.image import Decoded
from atlas_editor.sources.scan import SourceFile


def read(file: SourceFile) -> Decoded:
    atlas = open_exported(file.path)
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
    sheet = read_atlas(path)[0].sheet
    name, settings = file_safe(sheet.name), Settings(**map_settings(sheet))
    return Project((AtlasSpec(name=name, sources=(path,), settings=settings),))


CONTAINER = Container(
    title="Exported atlas",
    suffixes=(*DATA_SUFFIXES, manifest.SUFFIX),
    accepts=lambda path: path.suffix.lower() == manifest.SUFFIX or is_data_file(path),
    read=read,
    project=project,
)
