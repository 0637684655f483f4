@tool
extends EditorPlugin

var _menu: EditorContextMenuPlugin


func _enter_tree() -> void:
	_menu = preload("folder_menu.gd").new()
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _menu)


func _exit_tree() -> void:
	remove_context_menu_plugin(_menu)
