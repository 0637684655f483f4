"""Godot 4's text resources."""

from atlas_editor.formats.godot.files import godot_format
from atlas_editor.formats.godot.resource import GODOT_4

FORMAT = godot_format(GODOT_4)
