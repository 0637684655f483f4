"""What one prefab, scene or other asset says about sprites."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from atlas_editor.sources.unity_text import Node, Reference

_SPRITE_RENDERER, _INSTANCE = "212", "1001"
_HEADER = re.compile(r"\n--- !u!(114|212|1001) &(-?\d+)( stripped)?[^\n]*\n")
_IMAGE_SCRIPTS = (
    Reference("fe87c0e1cc204ed48ad3b37840f39efc", 11500000),
    Reference("f70555f144d8491a825f0804e09c671c", -765806418),  # Before Unity 2019.2.
)
# Addressables, style sheets and shader graphs each spell a reference in their own way.
_GUID = re.compile(r"guid\W{1,6}([0-9a-f]{32})")
_OVERRIDDEN = re.compile(r"propertyPath: (?:m_Sprite|m_Type|m_DrawMode|m_FillCenter)\s")
_MODES = ("Simple", "Sliced", "Tiled", "Filled")
SLICED = _MODES[1]


class Drawer(NamedTuple):
    """A uGUI Image or a Sprite Renderer."""

    sprite: Reference
    mode: str
    in_world: bool
    """It is a Sprite Renderer, which is placed by its sprite's pivot."""
    hollow: bool
    """Fill Center is off."""


@dataclass(slots=True)
class Instance:
    """A prefab that is placed in another or in a scene. Keys are ids in the placed prefab."""

    source: str = ""
    sprites: dict[int, Reference] = field(default_factory=dict)
    modes: dict[int, str] = field(default_factory=dict)
    hollows: dict[int, bool] = field(default_factory=dict)
    ids: dict[int, int] = field(default_factory=dict)
    """The id that an object has here, where the file spells it out."""


class Asset(NamedTuple):
    drawers: Mapping[int, Drawer]
    instances: Mapping[int, Instance]
    mentions: frozenset[str]
    """The guids that it names other than as the sprite of a drawer or of an override."""


def parse_asset(text: str) -> Asset:
    """ValueError if the text is damaged."""
    drawers: dict[int, Drawer] = {}
    instances: dict[int, Instance] = {}
    for kind, file_id, stripped, body in _objects(text):
        if kind == _INSTANCE:
            _read_instance(body, instances.setdefault(file_id, Instance()))
        elif stripped:
            owner = instances.setdefault(body.get("m_PrefabInstance").reference.file_id, Instance())
            owner.ids[body.get("m_CorrespondingSourceObject").reference.file_id] = file_id
        elif kind == _SPRITE_RENDERER:
            drawers[file_id] = _drawer(body, "m_DrawMode", in_world=True)
        elif body.get("m_Script").reference in _IMAGE_SCRIPTS:
            drawers[file_id] = _drawer(body, "m_Type", in_world=False)
    named = Counter(_GUID.findall(text.lower()))
    named.subtract(drawer.sprite.guid for drawer in drawers.values())
    named.subtract(sprite.guid for one in instances.values() for sprite in one.sprites.values())
    return Asset(drawers, instances, frozenset(+named))


def _objects(text: str) -> Iterator[tuple[str, int, bool, Node]]:
    whole = Node.of(text)
    for header in _HEADER.finditer(text):
        end = text.find("\n--- ", header.end())
        end = whole.end if end < 0 else end
        # The first line names the class, and its value is the object.
        colon = text.find(":", header.end(), end)
        if colon >= 0:
            yield header[1], int(header[2]), bool(header[3]), Node(text, colon + 1, end)


def _drawer(body: Node, mode_key: str, *, in_world: bool) -> Drawer:
    mode, hollow = _mode(body.get(mode_key).scalar), body.get("m_FillCenter").scalar == "0"
    return Drawer(body.get("m_Sprite").reference, mode, in_world, hollow)


def _mode(value: str) -> str:
    return _MODES[int(value)] if value in ("1", "2", "3") else _MODES[0]


def _read_instance(body: Node, instance: Instance) -> None:
    # Before Unity 2018.3 it was called the parent.
    instance.source = (body.get("m_SourcePrefab") or body.get("m_ParentPrefab")).reference.guid
    if not _OVERRIDDEN.search(*body):
        return
    for change in body.get("m_Modification").get("m_Modifications").entries():
        if _OVERRIDDEN.search(*change):
            target = change.get("target").reference.file_id
            key, value = change.get("propertyPath").scalar, change.get("value").scalar
            if key == "m_Sprite":
                instance.sprites[target] = change.get("objectReference").reference
            elif key == "m_FillCenter":
                instance.hollows[target] = value == "0"
            else:
                instance.modes[target] = _mode(value)
