"""Godot 3's text resources."""

from atlas_editor.formats.godot.files import godot_format
from atlas_editor.formats.godot.resource import GODOT_3

FORMAT = godot_format(GODOT_3)
