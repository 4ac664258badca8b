@tool
extends HBoxContainer
## Which scene to train on, and how. Each scene keeps its own options.

signal scene_picked

const SceneRuns := preload("scene_runs.gd")

## Null until there is a scene to pick.
var runs: SceneRuns

## One KEY=VALUE, whose value may hold spaces.
var _setting := RegEx.create_from_string("\\S.*?(?=\\s+[\\w.]+=|$)")
var _browser: EditorFileDialog
## A box takes its text in only some time after it has lost the focus, as to a pressed button.
var _last_typed_in: SpinBox

@onready var _scenes: OptionButton = %Scenes
@onready var _copies: SpinBox = %Copies
@onready var _minutes: SpinBox = %Minutes
@onready var _settings: LineEdit = %Settings


func open() -> void:
	_browser = EditorFileDialog.new()
	_browser.file_mode = EditorFileDialog.FILE_MODE_OPEN_FILE
	_browser.add_filter("*.tscn, *.scn", "Scenes")
	_browser.file_selected.connect(pick)
	add_child(_browser)
	_scenes.get_popup().about_to_popup.connect(offer_scenes)
	for box: SpinBox in [_copies, _minutes]:
		box.get_line_edit().text_changed.connect(func(_text: String) -> void: _last_typed_in = box)
	_scenes.item_selected.connect(_on_item_selected)
	offer_scenes()


## Lists the scene that was picked last, the main scene and those that are open.
func offer_scenes() -> void:
	var last: String = EditorInterface.get_editor_settings().get_project_metadata(
		"gdqn", "scene", ""
	)
	var paths: Array[String] = []
	for path: String in [last, _main_scene()] + Array(EditorInterface.get_open_scenes()):
		if path not in paths and FileAccess.file_exists(path):
			paths.append(path)
	_scenes.clear()
	for path in paths:
		_scenes.add_item(path.trim_prefix("res://"))
	_scenes.add_item("Another scene…")
	_scenes.select(0 if paths else -1)
	if paths and not _scenes.disabled and (runs == null or runs.scene != paths[0]):
		_show_scene(paths[0])


func pick(scene: String) -> void:
	EditorInterface.get_editor_settings().set_project_metadata("gdqn", "scene", scene)
	offer_scenes()


## Takes in what has been typed, and keeps it for next time.
func commit() -> void:
	if _last_typed_in:
		_last_typed_in.apply()
		_last_typed_in = null
	runs.remember({"copies": _copies.value, "minutes": _minutes.value, "settings": _settings.text})
	pick(runs.scene)


func set_locked(is_locked: bool) -> void:
	_scenes.disabled = is_locked
	for field: Control in [_copies, _minutes, _settings]:
		field.editable = not is_locked


func game_arguments() -> Array:
	var project := ProjectSettings.globalize_path("res://").trim_suffix("/")
	# With none, a scene's own GdqnCopies node decides.
	var copies := "--copies=%d" % _copies.value if _copies.value > 1 else "--set=copies=null"
	return [
		"--project", project, "--scene", runs.scene, copies, "--godot", OS.get_executable_path()
	]


func budget_arguments() -> Array:
	return ["--minutes", _minutes.value] if _minutes.value else ["--timesteps", "auto"]


func settings_arguments() -> Array:
	var arguments := []
	for found in _setting.search_all(_settings.text.strip_edges()):
		arguments.append("--set=" + found.get_string())
	return arguments


func _show_scene(scene: String) -> void:
	runs = SceneRuns.new(scene)
	_copies.value = runs.recall("copies", 1)
	_minutes.value = runs.recall("minutes", 0)
	_settings.text = runs.recall("settings", "")
	scene_picked.emit()


func _on_item_selected(index: int) -> void:
	if index < _scenes.item_count - 1:
		pick("res://" + _scenes.get_item_text(index))
	else:
		offer_scenes()
		_browser.popup_file_dialog()


func _main_scene() -> String:
	var path: String = ProjectSettings.get_setting("application/run/main_scene", "")
	if path.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(path)):
		return ResourceUID.get_id_path(ResourceUID.text_to_id(path))
	return path
