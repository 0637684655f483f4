"""Unity: a `.meta` that slices each page into sprites, and an `.anim` for each clip."""

import itertools
import json
from collections.abc import Mapping
from dataclasses import replace

from atlas_editor.formats import lacks
from atlas_editor.formats.format import Existing, Format
from atlas_editor.formats.json_hash import json_bytes
from atlas_editor.formats.merging import reading, text_of
from atlas_editor.formats.naming import PATH_RULE, UNFIT_FOR_PATHS, refuse
from atlas_editor.formats.sheet import Frame, Sheet
from atlas_editor.formats.unity.animation import animation
from atlas_editor.formats.unity.sprites import Fields, give_ids, merged
from atlas_editor.formats.unity.texture import (
    Texture,
    read_texture,
    with_companions,
    with_settings,
    with_sprites,
)
from atlas_editor.geometry import Mesh
from atlas_editor.hashing import digest_all

_NO_TEXTURE = read_texture("")
_Record = dict[str, dict[str, str]]


def write(sheet: Sheet, existing: Existing) -> dict[str, bytes]:
    formers = _former_pages(sheet, existing)
    # A sprite that changes page takes the artist's work along.
    anywhere = {name: fields for former in formers for name, fields in former.sprites.items()}
    record_file = f"{sheet.name}.derived"
    before, record = _read_record(record_file, existing), _Record()
    texts: dict[str, str] = {}
    references: dict[str, str] = {}
    for number, (page, frames) in enumerate(zip(sheet.pages, sheet.frames_by_page(), strict=True)):
        former = formers[number]
        # The sprites' names set it apart from another atlas of the same name in the project.
        guid = former.guid or digest_all([sheet.name, number, *(frame.name for frame in frames)])
        with reading(file := f"{page.file}.meta"):
            sprites: dict[str, Fields] = {}
            # Those that were here come first, and so keep their ids.
            for frame in sorted(frames, key=lambda frame: frame.name not in former.sprites):
                known = former.sprites.get(frame.name) or anywhere.get(frame.name, {})
                sprites[frame.name], record[frame.name] = merged(
                    _meshed(frame, sheet), page.size.height, known, before.get(frame.name, {})
                )
            give_ids(sprites)
            text = with_settings(former, formers[0], guid, page.size, sheet)
            text = with_sprites(text, {frame.name: sprites[frame.name] for frame in frames})
            if page.maps:
                guids, metas = _companions(sheet, number, guid, existing)
                text = with_companions(text, guids)
                texts |= metas
        texts[file] = text
        references |= {
            name: f"{{fileID: {fields['internalID']}, guid: {guid}, type: 3}}"
            for name, fields in sprites.items()
        }
    texts |= _animations(sheet, references, existing)
    files = {name: text.encode() for name, text in texts.items()}
    if derived := {name: record[name] for name in sheet.by_name if record[name]}:
        files[record_file] = json_bytes({"sprites": derived})
    return files


def _meshed(frame: Frame, sheet: Sheet) -> Frame:
    """In Tight mode, Unity would make up an outline for a sprite that has none."""
    if frame.mesh or not sheet.settings.shapes:
        return frame
    (left, top, _, _), right, bottom = frame.kept, frame.kept.right, frame.kept.bottom
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return replace(frame, mesh=Mesh(corners, ((0, 1, 2), (0, 2, 3))))


def _former(image: str, existing: Existing) -> Texture:
    """A page that changes its file type is still the same asset."""
    stem = image.rpartition(".")[0]
    for name in (image, f"{stem}.png", f"{stem}.jpg"):
        if data := existing(f"{name}.meta"):
            with reading(f"{name}.meta"):
                return read_texture(text_of(data))
    return _NO_TEXTURE


def _former_pages(sheet: Sheet, existing: Existing) -> list[Texture]:
    """One for each page, then those of pages that are no longer needed."""
    beyond = (_former(f"{sheet.name}-{n}.png", existing) for n in itertools.count(len(sheet.pages)))
    current = [_former(page.file, existing) for page in sheet.pages]
    return [*current, *itertools.takewhile(lambda former: former.guid, beyond)]


def _read_record(file: str, existing: Existing) -> _Record:
    with reading(file):
        match json.loads(existing(file) or '{"sprites": {}}'):
            case {"sprites": dict(sprites)} if all(isinstance(s, dict) for s in sprites.values()):
                return sprites
        raise ValueError("it lists no sprites")


def _companions(
    sheet: Sheet, number: int, page_guid: str, existing: Existing
) -> tuple[dict[str, str], dict[str, str]]:
    """The guids of a page's companions by kind, and their `.meta` files."""
    page, guids, metas = sheet.pages[number], {}, {}
    for kind, image in page.maps.items():
        former = _former(image, existing)
        guids[kind] = former.guid or digest_all([page_guid, kind])
        with reading(file := f"{image}.meta"):
            metas[file] = with_settings(former, _NO_TEXTURE, guids[kind], page.size, sheet, kind)
    return guids, metas


def _animations(sheet: Sheet, references: Mapping[str, str], existing: Existing) -> dict[str, str]:
    declared = [clip.name for clip in sheet.clips if not clip.guessed]
    refuse(declared, UNFIT_FOR_PATHS, "Unity", PATH_RULE)
    texts, taken = {}, {name.casefold() for name in declared}
    for clip in sheet.clips:
        if clip.guessed and (UNFIT_FOR_PATHS.search(clip.name) or clip.name.casefold() in taken):
            continue
        taken.add(clip.name.casefold())
        with reading(file := f"{sheet.name}.clips/{clip.name}.anim"):
            name = clip.name.rpartition("/")[2]
            texts[file] = animation(clip, name, references, text_of(existing(file)))
    return texts


FORMAT = Format(
    title="Unity",
    write=write,
    defaults={"trim": False, "keep_layout": True, "size_multiple": 4, "filter": None},
    why_default={
        "trim": "Unity has no trim offsets, so a UI Image would stretch a trimmed sprite.",
        "keep_layout": "A sprite that changes page loses every reference to it.",
        "size_multiple": "Unity compresses only pages whose sides are multiples of 4.",
        "filter": "The filter stays as it is set in Unity, and starts as linear.",
    },
    cannot=lacks.rotation("A sprite in a sheet has no rotation.")
    | lacks.webp("Unity")
    | {("hash_names", True): "A renamed page is a new asset, which no scene refers to."},
    smallest_mesh=32,
    merges=(".png.meta", ".jpg.meta", ".anim"),
    notes=lacks.drawing_notes("give the sprites a shader with Blend One OneMinusSrcAlpha."),
)
