"""Laying out an atlas so that sprites which a trace draws together share a page."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

from atlas_editor.packing.model import Item, Layout
from atlas_editor.pipeline.cast import Cast
from atlas_editor.pipeline.memo import Memo
from atlas_editor.pipeline.variant import Variant
from atlas_editor.sources.scan import stamp_of

if TYPE_CHECKING:
    from atlas_editor.runtime.trace import Trace

Items = tuple[Item, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class TracedLayout(Layout):
    plain: Layout
    """What it would have been without the trace."""


def lay_out_by_trace(
    items: Items, cast: Cast, variant: Variant, lay_out: Callable[[Items], Layout], memo: Memo
) -> Layout:
    """`lay_out(items)`, with fewer draw calls if the settings name a trace."""
    if variant.settings.trace is None:
        return lay_out(items)
    from atlas_editor.pipeline.trace_groups import fewest_draw_calls

    trace, plain = trace_for(cast, variant.settings.trace), lay_out(items)

    def follow() -> Layout:
        best = fewest_draw_calls(items, plain, trace, cast.region_of, variant.layout, lay_out)
        return TracedLayout(**{f.name: getattr(best, f.name) for f in fields(best)}, plain=plain)

    return memo.get("traced", (trace, plain, cast, items, variant.layout), follow)


def pages_by_name(cast: Cast, layout: Layout) -> dict[str, int]:
    places = ((name, layout.placements[region]) for name, region in cast.region_of.items())
    return {name: place.page for name, place in places if place}


def trace_for(cast: Cast, path: Path) -> "Trace":
    """A trace file, with the cast's sprites under their own names."""
    from atlas_editor.runtime.trace import read_trace

    # The layout, the audit and the editor all ask after each change, and the file can be long.
    trace = _LAST.get("read", stamp_of(str(path)), lambda: read_trace(path))
    names = cast.export_names
    return _LAST.get("named", (trace, names), lambda: trace.with_own_names(names))


def trace_notes(cast: Cast, variant: Variant) -> list[str]:
    """A game's trace covers its other atlases too, so only one that names nothing here is odd."""
    path = variant.settings.trace
    if path is None or not cast.sprites.keys().isdisjoint(trace_for(cast, path).names):
        return []
    return [f"{path.name} draws none of these sprites, so it changes nothing. Check its names."]


_LAST = Memo()
