"""Writes Unity projects as Unity saves them, wrapped lines and all."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from tests.support.art import save

SIMPLE, SLICED, TILED, FILLED = range(4)
_HEAD = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
_TAIL = "  userData: \n  assetBundleName: \n  assetBundleVariant: \n"
_SHAPES = ("outline: []", "physicsShape: []", "bones: []", "vertices: []", "indices: ")


def _lines(indent, *lines):
    return "".join(f"{' ' * indent}{line}\n" for line in lines)


def _vector(values):
    return "{" + ", ".join(f"{key}: {n}" for key, n in zip("xyzw", values, strict=False)) + "}"


def reference(guid, file_id=21300000):
    return f"{{fileID: {file_id}, guid: {guid},\n        type: 3}}"


def sheet_sprite(name, rect, border=(0, 0, 0, 0), alignment=0, pivot=(0.5, 0.5), file_id=7):
    """`rect`, `border` and `pivot` are in Unity's own order, with y up."""
    box = (f"  {key}: {n}" for key, n in zip(("x", "y", "width", "height"), rect, strict=True))
    return "    - serializedVersion: 2\n" + _lines(
        6, f"name: {name}", "rect:", "  serializedVersion: 2", *box, f"alignment: {alignment}",
        f"pivot: {_vector(pivot)}", f"border: {_vector(border)}", *_SHAPES,
        f"spriteID: {'0' * 32}", f"internalID: {file_id}",
    )  # fmt: skip


def texture_meta(guid, border=(0, 0, 0, 0), alignment=0, pivot=(0.5, 0.5), sheet=(), kind=8):
    unread = [f"  setting{number}: 0" for number in range(40)]
    platform = ["- serializedVersion: 3", "  maxTextureSize: 2048", *unread[:10]]
    return (
        f"fileFormatVersion: 2\nguid: {guid}\nTextureImporter:\n"
        + _lines(2, "internalIDToNameTable: []", "serializedVersion: 12", "mipmaps:", *unread)
        + _lines(2, f"spriteMode: {2 if sheet else 1}", f"alignment: {alignment}")
        + _lines(2, f"spritePivot: {_vector(pivot)}", "spritePixelsToUnits: 100")
        + _lines(2, f"spriteBorder: {_vector(border)}", f"textureType: {kind}")
        + _lines(2, "platformSettings:", *platform * 3, "spriteSheet:", "  serializedVersion: 2")
        + ("    sprites:\n" + "".join(sheet) if sheet else "    sprites: []\n")
        + _lines(4, *_SHAPES, "internalID: 0", "secondaryTextures: []")
        + _TAIL
    )


def _object(kind, file_id, title, *lines):
    common = ("m_ObjectHideFlags: 0", "m_CorrespondingSourceObject: {fileID: 0}")
    return f"--- !u!{kind} &{file_id}\n{title}:\n" + _lines(2, *common, *lines)


def behaviour(*lines, file_id=5, script="5" * 32):
    script = f"m_Script: {reference(script, 11500000)}"
    return _object(114, file_id, "MonoBehaviour", "m_Enabled: 1", script, "m_Name: ", *lines)


def image(guid, mode, file_id=1, sprite_id=21300000, fill_centre=1):
    """With the game object, the transform and the canvas renderer that go with it."""
    layout = [f"m_Layout{number}: {{x: 0.5, y: 0.5}}" for number in range(16)]
    return (
        _object(1, f"{file_id}001", "GameObject", "m_Name: Image", *layout[:10])
        + _object(224, f"{file_id}002", "RectTransform", *layout)
        + _object(222, f"{file_id}003", "CanvasRenderer", "m_CullTransparentMesh: 1")
        + behaviour(
            *layout[:8],
            f"m_Sprite: {reference(guid, sprite_id)}",
            f"m_Type: {mode}",
            f"m_FillCenter: {fill_centre}",
            file_id=file_id,
            script="fe87c0e1cc204ed48ad3b37840f39efc",
        )
    )


def sprite_renderer(guid, mode, file_id=2):
    sprite = f"m_Sprite: {reference(guid)}"
    return _object(212, file_id, "SpriteRenderer", sprite, f"m_DrawMode: {mode}")


def instance(prefab, *overrides, file_id=900):
    """Each override is an id in the prefab, a property, and a number or a sprite's guid."""
    lines = []
    for target, key, value in overrides:
        is_sprite = isinstance(value, str)
        lines += [
            f"  - target: {reference(prefab, target)}",
            f"    propertyPath: {key}",
            f"    value: {'' if is_sprite else value}",
            f"    objectReference: {reference(value) if is_sprite else '{fileID: 0}'}",
        ]
    changes = ("m_Modification:", "  m_Modifications:" + ("" if lines else " []"), *lines)
    source = f"m_SourcePrefab: {reference(prefab, 100100000)}"
    return _object(1001, file_id, "PrefabInstance", *changes, source)


@dataclass
class UnityProject:
    """Names are below Assets. Each method returns the new asset's guid."""

    root: Path

    def __post_init__(self):
        (self.root / "ProjectSettings").mkdir(parents=True)
        self.assets = self.root / "Assets"
        self.assets.mkdir()

    def guid(self, name):
        return hashlib.md5(name.encode()).hexdigest()

    def sprite(self, name, pixels, **meta):
        save(self.assets, {name: pixels})
        return self.describe(name, **meta)

    def describe(self, name, **meta):
        return self._meta(name, texture_meta(self.guid(name), **meta))

    def asset(self, name, *objects, importer="DefaultImporter:\n"):
        (self.assets / name).parent.mkdir(parents=True, exist_ok=True)
        (self.assets / name).write_bytes((_HEAD + "".join(objects)).encode())
        return self._meta(name, f"fileFormatVersion: 2\nguid: {self.guid(name)}\n{importer}{_TAIL}")

    def atlas(self, name, *members, padding=4, rotate=1, size=2048, master=None):
        """A member is a name, or a name and the id of one sprite in it."""
        packables = []
        for member in members:
            member, file_id = member if isinstance(member, tuple) else (member, None)
            file_id = file_id or (102900000 if (self.assets / member).is_dir() else 2800000)
            packables.append(f"  - {reference(self.guid(member), file_id)}")
        settings = (
            "textureSettings:", f"  maxTextureSize: {size}", "  filterMode: 1",
            "platformSettings: []", "packingSettings:", f"  padding: {padding}",
            f"  enableRotation: {rotate}", f"variantMultiplier: {0.5 if master else 1}",
        )  # fmt: skip
        variant = (
            f"m_MasterAtlas: {reference(master, 1) if master else '{fileID: 0}'}",
            f"m_IsVariant: {int(bool(master))}",
        )
        data = ("  packables:" + ("" if packables else " []"), *packables)
        if name.endswith("v2"):
            body = _object(612988286, 1, "SpriteAtlasAsset", "m_ImporterData:", *data, *variant)
            return self.asset(name, body, importer="SpriteAtlasImporter:\n" + _lines(2, *settings))
        data = (*(f"  {line}" for line in settings), *data)
        body = _object(687078895, 1, "SpriteAtlas", "m_EditorData:", *data, *variant)
        return self.asset(name, body)

    def _meta(self, name, text):
        (self.assets / f"{name}.meta").write_bytes(text.encode())
        for folder in Path(name).parents[:-1]:
            guid = self.guid(folder.as_posix())
            meta = (
                f"fileFormatVersion: 2\nguid: {guid}\nfolderAsset: yes\nDefaultImporter:\n{_TAIL}"
            )
            (self.assets / f"{folder}.meta").write_text(meta)
        return self.guid(name)

    def files(self):
        found = (path for path in self.root.rglob("*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in found}
