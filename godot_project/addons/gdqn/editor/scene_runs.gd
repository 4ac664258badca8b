@tool
extends RefCounted
## One scene's folder in [code]res://.gdqn[/code]: its runs, and what the dock remembers of them.
##
## Godot neither imports nor exports a hidden folder, and this one tells git to ignore it.

const ROOT := "res://.gdqn"
const VERSION := 1

var scene: String
var folder: String

var _memory := ConfigFile.new()


func _init(scene_path: String) -> void:
	scene = scene_path
	var relative := scene.trim_prefix("res://")
	folder = ProjectSettings.globalize_path(ROOT).path_join(relative)
	_memory.load(folder.path_join("dock.cfg"))


func recall(key: String, default: Variant) -> Variant:
	return _memory.get_value("dock", key, default)


func remember(values: Dictionary) -> void:
	for key: String in values:
		_memory.set_value("dock", key, values[key])
	_memory.set_value("dock", "version", VERSION)
	_make_folder()
	_memory.save(folder.path_join("dock.cfg"))


## Where a new run goes. gdqn moves an earlier one aside.
func new_run() -> String:
	return folder.path_join("run")


func latest_run() -> String:
	return folder.path_join(recall("run", "run"))


func has_run() -> bool:
	return FileAccess.file_exists(latest_run().path_join("checkpoint.pt"))


## The events of the latest training, from which the dock draws it again.
func latest_events() -> String:
	return folder.path_join(recall("events", "none"))


## [param event] is the "training" event in the file [param events_path].
func note_training(event: Dictionary, events_path: String) -> void:
	var run: String = event["run_dir"].replace("\\", "/").get_file()
	remember({"run": run, "behaviors": event["behaviors"], "is_finished": false})
	remember({"events": events_path.get_file()})


## A path for a command's events, with those of earlier commands cleared away. Empty if the
## folder cannot be written.
func next_events() -> String:
	if not _make_folder():
		return ""
	for file in DirAccess.get_files_at(folder):
		if file.begins_with("events_") and file != recall("events", ""):
			DirAccess.remove_absolute(folder.path_join(file))
	return folder.path_join("events_%d.jsonl" % (Time.get_unix_time_from_system() * 1000))


func _make_folder() -> bool:
	DirAccess.make_dir_recursive_absolute(folder)
	var ignored := FileAccess.open(ROOT.path_join(".gitignore"), FileAccess.WRITE)
	if ignored:
		ignored.store_line("*")
	return ignored != null
