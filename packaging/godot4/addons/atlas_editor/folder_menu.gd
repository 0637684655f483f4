@tool
extends EditorContextMenuPlugin


func _popup_menu(paths: PackedStringArray) -> void:
	if not _folders(paths).is_empty():
		add_context_menu_item("Preview Atlas", _preview)


func _preview(paths: Variant) -> void:
	var command := _command()
	if OS.create_process(command[0], command.slice(1) + _folders(paths)) == -1:
		push_error('Atlas Editor was not found. Run "atlas-editor integrate install" once.')


func _folders(paths: Variant) -> PackedStringArray:
	var folders := PackedStringArray()
	for path: String in paths:
		if DirAccess.dir_exists_absolute(path):
			folders.append(ProjectSettings.globalize_path(path).trim_suffix("/"))
	return folders


# "atlas-editor integrate install" writes this file: a comment, then an argument a line.
func _command() -> PackedStringArray:
	var data := OS.get_environment("LOCALAPPDATA") if OS.has_feature("windows") else OS.get_data_dir()
	var file := data.path_join("atlas-editor/command.txt")
	if not FileAccess.file_exists(file):
		return PackedStringArray(["atlas-editor", "--"])
	return FileAccess.get_file_as_string(file).split("\n", false).slice(1)
