@tool
extends Node
## What each of the dock's buttons does: which gdqn commands it runs, and what it then says.

## [param activity] is what is going on, such as "Training"; empty when nothing is.
signal changed(activity: String)
signal program_missing

const Command := preload("command.gd")
const Messages := preload("messages.gd")
const Options := preload("options.gd")
const PlayerSetup := preload("player_setup.gd")
const Program := preload("program.gd")
const RunView := preload("run_view.gd")
const Wording := preload("wording.gd")

@onready var _command: Command = %Command
@onready var _messages: Messages = %Messages
@onready var _options: Options = %Options
@onready var _view: RunView = %RunView


func _ready() -> void:
	_command.event_arrived.connect(_on_event)


func check() -> void:
	_begin("Checking")
	var result := await _run(["check"] + _options.game_arguments() + _options.settings_arguments())
	if result:
		_messages.say(result["summary"], &"success_color" if result["ok"] else &"font_color")
		if result["findings"]:
			_messages.show_findings()
	changed.emit("")


func train(resumes: bool) -> void:
	_begin("Training")
	var runs := _options.runs
	var folder := ["--run-dir", runs.new_run()]
	if resumes:
		folder = ["--resume", "--run-dir", runs.latest_run()]
	var settings := _options.budget_arguments() + _options.settings_arguments()
	var result := await _run(["train"] + folder + _options.game_arguments() + settings)
	_view.show_idle()
	if result:
		var steps := Wording.count(result["timesteps"])
		_messages.say(
			"Trained for %s steps. The score is the best model's." % steps, &"success_color"
		)
		if result["still_improving"]:
			_messages.say("It was still improving, so Resume may make it better.")
	changed.emit("")


## [param behavior] is empty in a game that has only one.
func inspect(behavior: String) -> void:
	_begin("Inspecting")
	var page := _options.runs.folder.path_join("inspector.html")
	var arguments := ["inspect", _options.runs.latest_run(), "--html", page]
	if await _run(arguments + _options.game_arguments() + _choosing(behavior)):
		_messages.say("The page opens in your browser.", &"success_color")
		OS.shell_open(page)
	changed.emit("")


func use_agent(undo: EditorUndoRedoManager) -> void:
	_begin("Writing the policy")
	var runs := _options.runs
	var policies: Array[String] = []
	for behavior: String in behaviors():
		policies.append(PlayerSetup.policy_path(runs.scene, behavior))
		var out := ["--out", ProjectSettings.globalize_path(policies[-1])]
		if not await _run(["export-model", runs.latest_run()] + out + _choosing(behavior)):
			changed.emit("")
			return
	if PlayerSetup.set_up(runs.scene, policies, undo):
		var files := [runs.scene.get_file(), ", ".join(policies)]
		_messages.say(
			"%s now plays %s. Run the scene, or export the game." % files, &"success_color"
		)
	else:
		var remedy := "Add a GdqnPolicyPlayer node to it for %s." % ", ".join(policies)
		_messages.say("%s could not be opened and saved. %s" % [runs.scene, remedy], &"error_color")
	changed.emit("")


func stop() -> void:
	_command.stop()
	changed.emit("Stopping")


## The names of the latest run's behaviours. A lone one needs none.
func behaviors() -> Array:
	var names: Array = _options.runs.recall("behaviors", [])
	return names if names.size() > 1 else [""]


func _begin(activity: String) -> void:
	_messages.start_afresh()
	_options.commit()
	# gdqn reads the files, so they are saved as before any run of the game.
	if EditorInterface.get_editor_settings().get_setting("run/auto_save/save_before_running"):
		EditorInterface.save_all_scenes()
	changed.emit(activity)


## The command's result; empty if it failed or was stopped.
func _run(arguments: Array) -> Dictionary:
	var program := Program.find()
	if program.is_empty():
		program_missing.emit()
		return {}
	var events := _options.runs.next_events()
	if events.is_empty():
		var folder := _options.runs.folder
		_messages.say("Cannot write to %s. Check its permissions." % folder, &"error_color")
		return {}
	_command.start(program, PackedStringArray(arguments), events)
	var result: Dictionary = await _command.finished
	if not _command.has_started():
		program_missing.emit()
	elif _command.is_stopping and not result:
		_messages.say("Stopped.")
	return result


func _on_event(event: Dictionary) -> void:
	_messages.show_event(event)
	if _command.running == "train":
		_view.show_event(event)
	if event["event"] == "training":
		_options.runs.note_training(event, _command.events.path)
	elif event["event"] == "saved":
		_messages.say("The run is saved in %s." % ProjectSettings.localize_path(event["run_dir"]))


func _choosing(behavior: String) -> Array:
	return ["--behavior=" + behavior] if behavior else []
