"""The common JSON hash, with everything that we know of a sprite."""

from typing import Any

from atlas_editor.formats.format import Existing, Format
from atlas_editor.formats.json_hash import frame_entry, json_bytes, meta_entry, size_entry
from atlas_editor.formats.sheet import Frame, Sheet


def write(sheet: Sheet, existing: Existing) -> dict[str, bytes]:
    files = {}
    for number, (page, frames) in enumerate(zip(sheet.pages, sheet.frames_by_page(), strict=True)):
        entries = {frame.name: _entry(frame) for frame in frames}
        document: dict[str, Any] = {"frames": entries}
        # A clip is listed once and whole, on the page of its first frame.
        if clips := {clip.name: clip.frames for clip in sheet.clips if clip.frames[0] in entries}:
            document["animations"] = clips
        document["meta"] = meta_entry(sheet, page)
        if sheet.premultiplied:
            document["meta"]["premultipliedAlpha"] = True
        if page.maps:
            document["meta"]["maps"] = dict(page.maps)
        files[f"{sheet.name}-{number}.json"] = json_bytes(document)
    return files


def _entry(frame: Frame) -> dict[str, Any]:
    entry = frame_entry(frame)
    if frame.pivot:
        entry["pivot"] = frame.pivot._asdict()
    if frame.borders:
        entry["borders"] = frame.borders._asdict()
    if frame.original_size:
        entry["originalSize"] = size_entry(frame.original_size)
    if frame.mesh:
        entry["vertices"] = frame.mesh.vertices
        entry["verticesUV"] = [frame.page_point(*vertex) for vertex in frame.mesh.vertices]
        entry["triangles"] = frame.mesh.triangles
    if frame.additive:
        entry["blend"] = "add"
    return entry


FORMAT = Format(
    title="JSON hash",
    write=write,
    defaults={"rotate": False},
    why_default={"rotate": "Phaser also reads this format, and draws turned frames wrongly."},
)
