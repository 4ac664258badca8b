@tool
extends EditorExportPlugin
## Keeps this folder out of exported games.

var _folder: String = get_script().resource_path.get_base_dir() + "/"


func _get_name() -> String:
	# Godot asks plugins in the order of their names, and its "GDScript" would pack a script first.
	return "Addon gdqn"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(_folder):
		skip()
