@tool
extends EditorPlugin
## Adds the dock. Nothing else in the addon needs this plugin.
##
## The scripts in this folder have no class_name, which would be listed in an exported game.

const Dock := preload("dock.gd")
const ExportFilter := preload("export_filter.gd")

var _dock: Dock
var _export_filter := ExportFilter.new()


func _enter_tree() -> void:
	add_export_plugin(_export_filter)
	_dock = preload("dock.tscn").instantiate()
	add_control_to_bottom_panel(_dock, "gdqn")
	_dock.open(get_undo_redo())
	scene_changed.connect(_dock.offer_scenes.unbind(1))


func _exit_tree() -> void:
	remove_export_plugin(_export_filter)
	remove_control_from_bottom_panel(_dock)
	_dock.free()
