tool
extends EditorPlugin
# Godot 3 has no hook for the dock's menus, so this adds to each one as it is about to show.

# The dock's own handlers ignore an id that they do not know.
const ITEM = 7150


func _enter_tree():
	for menu in get_editor_interface().get_file_system_dock().get_children():
		if menu is PopupMenu:
			menu.connect("about_to_show", self, "_add_item", [menu])
			menu.connect("id_pressed", self, "_on_pressed")


func _add_item(menu):
	if get_editor_interface().get_current_path().ends_with("/"):
		menu.add_separator()
		menu.add_item("Preview Atlas", ITEM)


func _on_pressed(id):
	if id == ITEM:
		preview(get_editor_interface().get_current_path())


static func preview(folder):
	var command = _command()
	command.append(ProjectSettings.globalize_path(folder).trim_suffix("/"))
	if OS.execute(command.pop_front(), command, false) == -1:
		push_error('Atlas Editor was not found. Run "atlas-editor integrate install" once.')


# "atlas-editor integrate install" writes this file: a comment, then an argument a line.
static func _command():
	var file = File.new()
	if file.open(_data_folder().plus_file("atlas-editor/command.txt"), File.READ) != OK:
		return ["atlas-editor", "--"]
	var words = Array(file.get_as_text().split("\n", false))
	words.pop_front()
	return words


static func _data_folder():
	if OS.get_name() == "Windows":
		return OS.get_environment("LOCALAPPDATA")
	if OS.get_name() == "OSX":
		return OS.get_environment("HOME").plus_file("Library/Application Support")
	var chosen = OS.get_environment("XDG_DATA_HOME")
	return chosen if chosen else OS.get_environment("HOME").plus_file(".local/share")
