"""What an export would refuse, found by running its writers without painting a page."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from atlas_editor.errors import AtlasError
from atlas_editor.export.render import page_file
from atlas_editor.formats.sheet import SheetPage
from atlas_editor.pipeline.atlas import Atlas
from atlas_editor.pipeline.build import build, last_export
from atlas_editor.pipeline.describe import describe, obstacles
from atlas_editor.pipeline.memo import Memo
from atlas_editor.pipeline.variant import variants
from atlas_editor.workers import Progress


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
    pages = [
        SheetPage(page_file(atlas, n), size, {k: page_file(atlas, n, k) for k in atlas.map_kinds})
        for n, size in enumerate(atlas.pages)
    ]
    write = atlas.variant.format.write
    with _reporting_calls(progress):
        write(describe(atlas, pages), lambda name: None)


@contextmanager
def _reporting_calls(progress: Progress) -> Iterator[None]:
    """A writer reports no progress, and a repack must be able to cancel it at once.

    So each function that this thread enters counts as a report. That is safe only because a
    writer changes nothing. Special methods are spared, since they do the tidying up.
    """

    def report(frame: FrameType, event: str, argument: object) -> None:
        if event == "call" and not frame.f_code.co_name.startswith("__"):
            progress("Checking", 0, 0)

    before = sys.getprofile()
    try:
        sys.setprofile(report)
        yield
    finally:
        sys.setprofile(before)
