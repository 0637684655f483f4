"""A clip as an AnimationClip that sets a SpriteRenderer's sprite."""

from collections.abc import Mapping
from itertools import accumulate

from atlas_editor.formats.numbers import decimal
from atlas_editor.formats.unity.editing import block, put, quoted, replace_value
from atlas_editor.sources.unity_text import Node
from atlas_editor.sprites.clips import Clip

_NEW = """\
%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_ObjectHideFlags: 0
  m_Name: {name}
  serializedVersion: 6
  m_Legacy: 0
  m_PPtrCurves:
  - curve: []
    attribute: m_Sprite
    path:
    classID: 212
    script: {{fileID: 0}}
  m_SampleRate: 12
  m_WrapMode: 0
  m_ClipBindingConstant:
    genericBindings:
    - serializedVersion: 2
      path: 0
      attribute: 0
      script: {{fileID: 0}}
      typeID: 212
      customType: 23
      isPPtrCurve: 1
    pptrCurveMapping: []
  m_AnimationClipSettings:
    serializedVersion: 2
    m_StartTime: 0
    m_StopTime: 1
    m_LoopTime: 1
  m_Events: []
"""


def animation(clip: Clip, name: str, references: Mapping[str, str], former: str) -> str:
    """Events, other curves and the object that the sprite curve drives stay as they are."""
    starts = [0, *accumulate(time / 1000 for time in clip.milliseconds)]
    keys = [(start, references[frame]) for start, frame in zip(starts, clip.frames, strict=False)]
    # Unity ends a clip one sample after its last key, so a long last frame needs a second key.
    if (last := starts[-1] - 1 / clip.fps) > keys[-1][0] + 0.001:
        keys.append((last, keys[-1][1]))

    text = former or _NEW.format(name=quoted(name))
    curves = [*Node.of(text).get("AnimationClip").get("m_PPtrCurves").entries()]
    ours = next((one for one in curves if one.get("attribute").string == "m_Sprite"), None)
    if ours is None or not ours.get("curve").text:
        raise ValueError("it animates no sprite")
    rows = (f"- time: {decimal(time)}\n      value: {sprite}" for time, sprite in keys)
    text = replace_value(ours.get("curve"), block(rows, 4))

    root = Node.of(text).get("AnimationClip")
    every_key = (
        key for c in root.get("m_PPtrCurves").entries() for key in c.get("curve").entries()
    )
    mapping = block((f"- {key.get('value').scalar}" for key in every_key), 4)
    for path, value in {
        "m_SampleRate": decimal(clip.fps),
        "m_ClipBindingConstant/pptrCurveMapping": mapping,
        "m_AnimationClipSettings/m_StopTime": decimal(starts[-1]),
        "m_AnimationClipSettings/m_LoopTime": int(clip.loop),
    }.items():
        text = put(text, f"AnimationClip/{path}", value)
    return text
