extends Node
## The entry point: plays in a window, and builds arenas when a trainer connects.
## The other scenes are loaded by path, so that a headless trainer's game never compiles them.

const CROSSER := preload("res://game/agent/crosser.tscn")
const PLAY := "res://game/play/play.tscn"
const SCORER := "res://game/play/scorer.gd"
const TRAINING_SHOW := "res://game/play/training_show.tscn"
const RECORDING_SHOW := "res://game/play/recording_show.tscn"
## For a trainer that does not say how many it wants.
const DEFAULT_ARENAS := 16
const MAX_ARENAS := 4096

## The level to play: the name of a file in res://levels, or a path. Empty is the default one.
@export var level := ""
## A file from [code]gdqn export-model[/code]. Leave it empty for each level's shipped agent.
@export_file("*.json") var policy_file := ""

var _has_window := DisplayServer.get_name() != "headless"
var _play: Node
## The levels that a trainer has asked for, by name, and the rewards that it wants in them.
var _levels := {}
var _rewards := {}

@onready var _link: GdqnTrainerLink = $TrainerLink
@onready var _arenas: Node = $Arenas


func _ready() -> void:
	if level.is_empty():
		level = LevelLoader.default_name()
	_link.game_name = ProjectSettings.get_setting("application/config/name")
	_link.parameters = {
		"level": LevelLoader.default_name(), "rewards": {}, "arenas": DEFAULT_ARENAS
	}
	var is_gdqn_play := GdqnArguments.parse().has("play")
	if is_gdqn_play:
		_link.listen_in_editor = false
	if _link.is_launched_by_trainer() or not (_has_window or is_gdqn_play):
		return
	_play = load(PLAY).instantiate() if _has_window else load(SCORER).new()
	_play.defaults = {"level": level, "policy": policy_file}
	add_child(_play)


func _on_trainer_arrived(settings: Dictionary) -> void:
	_rewards = settings["rewards"]
	_on_parameters_asked(settings)
	if _levels.is_empty():
		return
	if _play:
		_play.free()  # At once: its agent must not be among those that the trainer gets.
	for index in clampi(int(settings["arenas"]), 1, MAX_ARENAS):
		var crosser: Crosser = CROSSER.instantiate()
		crosser.level = _levels[settings["level"]]
		crosser.levels = _levels
		_arenas.add_child(crosser)
	if settings.has("has_person"):
		var recording: Node = load(RECORDING_SHOW).instantiate()
		recording.crosser = _arenas.get_child(0)
		add_child(recording)
	elif _has_window:
		var show: Node = load(TRAINING_SHOW).instantiate()
		show.crossers = _arenas.get_children()
		add_child(show)


func _on_parameters_asked(values: Dictionary) -> void:
	if _levels.has(values["level"]):
		return
	var loader := LevelLoader.new(values["level"], _rewards)
	if loader.problem:
		_link.refuse(loader.problem)
	else:
		_levels[values["level"]] = loader.level
