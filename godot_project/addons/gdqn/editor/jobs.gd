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
const GOOD := &"success_color"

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
		_messages.say(result["summary"], GOOD if result["ok"] else &"font_color")
		if result["findings"]:
			_messages.show_findings()
	changed.emit("")


func train(resumes: bool) -> void:
	_begin("Training")
	var result := await _train(resumes, _options.budget_arguments() + _options.settings_arguments())
	if result:
		var steps := Wording.count(result["timesteps"])
		_messages.say("Trained for %s steps. The score is the best model's." % steps, GOOD)
		if result["still_improving"]:
			_messages.say("It was still improving, so Resume may make it better.")
	changed.emit("")


func inspect() -> void:
	_begin("Inspecting")
	var page := _options.runs.folder.path_join("inspector.html")
	var arguments := ["inspect", _options.runs.latest_run(), "--html", page]
	arguments += _options.game_arguments()
	if await _settle_best_model() and await _run(arguments):
		_messages.say("The page opens in your browser.", GOOD)
		OS.shell_open(page)
	changed.emit("")


func use_agent(undo: EditorUndoRedoManager) -> void:
	_begin("Writing the policy")
	var scene := _options.runs.scene
	var policies := await _write_policies()
	var files := ", ".join(policies)
	if policies and PlayerSetup.set_up(scene, policies, undo):
		_messages.say(
			"%s now plays %s. Run it, or export the game." % [scene.get_file(), files], GOOD
		)
	elif policies:
		var remedy := "Add a GdqnPolicyPlayer node to it for %s." % files
		_messages.say("%s could not be opened and saved. %s" % [scene, remedy], &"error_color")
	changed.emit("")


func stop() -> void:
	_command.stop()
	changed.emit("Stopping")


## The names of the latest run's behaviours. A lone one needs none.
func _behaviors() -> Array:
	var names: Array = _options.runs.recall("behaviors", [])
	return names if names.size() > 1 else [""]


func _begin(activity: String) -> void:
	_messages.start_afresh()
	_options.commit()
	# gdqn reads the files, so they are saved as before any run of the game.
	if EditorInterface.get_editor_settings().get_setting("run/auto_save/save_before_running"):
		EditorInterface.save_all_scenes()
	changed.emit(activity)


func _train(resumes: bool, settings: Array) -> Dictionary:
	var runs := _options.runs
	var folder := ["--run-dir", runs.new_run()]
	if resumes:
		folder = ["--resume", "--run-dir", runs.latest_run()]
	var result := await _run(["train"] + folder + _options.game_arguments() + settings)
	_view.show_idle()
	if result:
		runs.remember({"is_finished": true})
	return result


## A stopped run's best model dates from its last evaluation, and the latest may be far better.
## Resumed with no time to train, the run compares the two. False if that failed.
func _settle_best_model() -> bool:
	if _options.runs.recall("is_finished", false):
		return true
	_messages.say("The run was stopped, so its latest model is first compared with its best.")
	var result := await _train(true, ["--minutes", "1e-6"])
	if result and not result["game_errors"]:
		_messages.start_afresh()
	return not result.is_empty()


## Their paths; none if one could not be written.
func _write_policies() -> Array[String]:
	var runs := _options.runs
	var policies: Array[String] = []
	if not await _settle_best_model():
		return []
	for behavior: String in _behaviors():
		policies.append(PlayerSetup.policy_path(runs.scene, behavior))
		var out := ProjectSettings.globalize_path(policies[-1])
		var arguments := ["export-model", runs.latest_run(), "--out", out]
		if behavior:
			arguments.append("--behavior=" + behavior)
		if not await _run(arguments):
			return []
	return policies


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
