"""What an export would refuse, found by running its writers without painting a page."""

from collections.abc import Iterator
from dataclasses import replace

from atlas_editor.errors import AtlasError
from atlas_editor.formats.sheet import Frame, SheetPage
from atlas_editor.pages.encode import EXTENSIONS
from atlas_editor.pipeline.atlas import Atlas
from atlas_editor.pipeline.build import build, last_export
from atlas_editor.pipeline.describe import describe, obstacles
from atlas_editor.pipeline.memo import Memo
from atlas_editor.pipeline.variant import variants
from atlas_editor.workers import Progress

_STEP = "Checking"


def refusals(shown: Atlas, memo: Memo, progress: Progress) -> list[str]:
    """Of every format and scale, and not only the one that is shown."""
    spec, found = shown.spec, []
    for variant in variants(spec.settings):
        try:
            atlas = shown
            if variant.key != shown.variant.key:
                previous = last_export(spec) if variant.settings.keep_layout else None
                atlas = build(
                    shown.inputs, spec, variant, previous=previous, memo=memo, progress=progress
                )
            found += (known := obstacles(atlas))
            if not known:
                _write(atlas, progress)
        except AtlasError as refusal:
            found.append(str(refusal))
    return found


def _write(atlas: Atlas, progress: Progress) -> None:
    """As into an empty folder."""
    stem, ending = atlas.spec.name + atlas.variant.suffix, EXTENSIONS[atlas.variant.settings.image]
    pages = [
        SheetPage(
            f"{stem}-{page}.{ending}",
            size,
            {kind: f"{stem}-{page}_{kind}.{ending}" for kind in atlas.map_kinds},
        )
        for page, size in enumerate(atlas.pages)
    ]
    progress(_STEP, 0, 0)
    sheet = describe(atlas, pages)
    frames = _Frames(sheet.frames)
    frames.progress = progress
    atlas.variant.format.write(replace(sheet, frames=frames), lambda name: progress(_STEP, 0, 0))


class _Frames(tuple[Frame, ...]):
    """A writer reports no progress, so its frames do: that is where a repack cancels it."""

    progress: Progress

    def __iter__(self) -> Iterator[Frame]:
        for done, frame in enumerate(super().__iter__()):
            self.progress(_STEP, done, len(self))
            yield frame
