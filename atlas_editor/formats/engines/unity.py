"""Unity: a `.meta` that slices each page into sprites, and an `.anim` for each clip."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace

from atlas_editor.formats import lacks
from atlas_editor.formats.format import Existing, Format
from atlas_editor.formats.merging import give_way, reading, text_of
from atlas_editor.formats.naming import PATH_RULE, UNFIT_FOR_PATHS, refuse
from atlas_editor.formats.sheet import Frame, Sheet
from atlas_editor.formats.unity.animation import animation, plays
from atlas_editor.formats.unity.record import Record, read_record, record_bytes
from atlas_editor.formats.unity.sprites import Fields, give_ids, merged, sprite_id
from atlas_editor.formats.unity.texture import (
    Texture,
    read_texture,
    with_companions,
    with_settings,
    with_sprites,
)
from atlas_editor.geometry import Mesh
from atlas_editor.hashing import digest_all
from atlas_editor.sprites.clips import Clip

_NO_TEXTURE = read_texture("")


def write(sheet: Sheet, existing: Existing) -> dict[str, bytes]:
    with reading(record_file := f"{sheet.name}.derived"):
        before, record = read_record(text_of(existing(record_file))), Record()
    texts, references = _textures(sheet, existing, before, record)
    texts |= _animations(sheet, existing, references, before, record)
    files = {name: text.encode() for name, text in texts.items()}
    if derived := record_bytes(record):
        files[record_file] = derived
    return files


def _textures(
    sheet: Sheet, existing: Existing, before: Record, record: Record
) -> tuple[dict[str, str], Mapping[str, str]]:
    """The `.meta` files, and how another asset refers to each sprite."""
    formers = _former_pages(sheet, existing)
    # A sprite that changes page takes the artist's work along.
    anywhere = {name: fields for former in formers for name, fields in former.sprites.items()}
    # So does one that was renamed in the Sprite Editor, which leaves its ids alone.
    by_id = {fields.get("spriteID"): fields for fields in anywhere.values()}
    texts: dict[str, str] = {}
    references = {}
    for number, (page, frames) in enumerate(zip(sheet.pages, sheet.frames_by_page(), strict=True)):
        former = formers[number]
        # The sprites' names set it apart from another atlas of the same name in the project.
        guid = former.guid or digest_all([sheet.name, number, *(frame.name for frame in frames)])
        with reading(file := f"{page.file}.meta"):
            sprites: dict[str, Fields] = {}
            # Those that were here come first, and so keep their ids.
            for frame in sorted(frames, key=lambda frame: frame.name not in former.sprites):
                name = frame.name
                known = former.sprites.get(name) or anywhere.get(name)
                known = known or by_id.get(sprite_id(name), {})
                sprites[name], record.sprites[name] = merged(
                    _meshed(frame, sheet), page.size.height, known, before.sprites.get(name, {})
                )
            give_ids(sprites)
            text = with_settings(former, formers[0], guid, page.size, sheet)
            texts[file] = with_sprites(text, {frame.name: sprites[frame.name] for frame in frames})
            if page.maps:
                guids, metas = _companions(sheet, number, guid, existing)
                texts |= metas | {file: with_companions(texts[file], guids)}
        for name, fields in sprites.items():
            references[name] = f"{{fileID: {fields['internalID']}, guid: {guid}, type: 3}}"
    return texts, references


def _animations(
    sheet: Sheet, existing: Existing, references: Mapping[str, str], before: Record, record: Record
) -> dict[str, str]:
    """The `.anim` files. Where there is a record, one that it does not know is the artist's."""
    texts, recorded = {}, {name.casefold(): marks for name, marks in before.clips.items()}
    for clip in _clips_with_files(sheet):
        with reading(file := f"{sheet.name}.clips/{clip.name}.anim"):
            former, marks = text_of(existing(file)), recorded.get(clip.name.casefold(), {})
            # An interrupted export may have written the file, and not the record.
            if former and not marks and before != Record() and not plays(former, clip, references):
                give_way(clip, file)
                record.clips[clip.name] = {}
            else:
                texts[file], record.clips[clip.name] = animation(clip, references, former, marks)
    return texts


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


def _clips_with_files(sheet: Sheet) -> Iterator[Clip]:
    """A guessed clip whose name is no good for a file is left out."""
    declared = [clip.name for clip in sheet.clips if not clip.guessed]
    refuse(declared, UNFIT_FOR_PATHS, "Unity", PATH_RULE)
    taken = {name.casefold() for name in declared}
    for clip in sheet.clips:
        unfit = UNFIT_FOR_PATHS.search(clip.name) or clip.name.casefold() in taken
        if not (clip.guessed and unfit):
            taken.add(clip.name.casefold())
            yield clip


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
