@icon("icons/trainer_link.svg")
class_name GdqnTrainerLink
extends Node
## Connects the scene's agents to a trainer: gdqn, or the stock godot-rl wrapper.
##
## A trainer that launches the game passes [code]--port[/code]. Run from the editor, the link
## keeps trying [member port], so the game and the trainer may start in either order.

## A trainer has connected, or the scene has been reloaded under one. Build or adjust the agents
## now, or call [method refuse]. [param settings] holds [member parameters], the command line's
## arguments and what the trainer asked for. It has the key [code]"has_person"[/code] while
## [code]gdqn record[/code] records a person.
signal trainer_arrived(settings: Dictionary)
## A trainer wants other [member parameters] from the next episode on. [param values] has a value
## or a range for each. Load what they need now, or call [method refuse].
signal parameters_asked(values: Dictionary)

const RETRY_MSEC := 250
const GIVE_UP_MSEC := 5_000
## The group of every [GdqnPolicyPlayer] that is playing.
const PLAYERS := &"gdqn_policy_players"

## Copies of a scene each have a link. The first one connects, and speaks for them all.
static var _links: Array[GdqnTrainerLink] = []

## Physics frames per decision. Use 0 for a turn-based game, which advances inside
## [code]set_action()[/code] and then runs as fast as the trainer asks.
@export_range(0, 16, 1, "or_greater") var action_repeat := 8
@export var port := 11008
## Whether a game run from the editor looks for a trainer.
@export var listen_in_editor := true
## How much faster than real time a game run from the editor trains.
@export_range(1, 32) var editor_speed_up := 8

@export_group("Game Profile")
## Stored with the models, so that gdqn knows the game again wherever its binary is.
@export var game_name := ""
## What a trainer may set, by name. Give a NodePath, and gdqn sets that node's property of the same
## name before each episode. Or give a default, and call [method GdqnAIController.get_parameter].
## [code]"level"[/code] (a text), [code]"rewards"[/code] (numbers by name) and
## [code]"arenas"[/code] (copies in this process) come from config keys of their own.
@export var parameters := {}
## Turn it on if no agent affects another. Evaluations then skip the agents that have finished.
@export var independent_agents := false
## Scenes with a kind of agent that is not in the game at its start.
@export var spawned_scenes: Array[PackedScene] = []

## More facts about the game, which the trainer is told.
var about := {}
var declared := GdqnParameterList.new(self)

var _arguments := GdqnArguments.parse()
## A game that was exported without a template runs on the editor's binary, but from a pack.
var _runs_from_editor := (
	OS.has_feature("editor") and not FileAccess.file_exists("res://project.binary")
)
var _wire := GdqnWire.new()
var _orders: GdqnParameterOrders
var _refusal := ""
var _next_dial_msec := 0


func _enter_tree() -> void:
	# Before any _ready(), so that what the scene draws at its start repeats too.
	if GdqnArguments.are_from_trainer() and not is_training() and _links.is_empty():
		seed(int(_arguments["env_seed"]))
		# A headless window is 64 pixels wide, and a game may place things by its viewport's size.
		if DisplayServer.get_name() == "headless":
			get_tree().root.size = get_tree().root.content_scale_size
	_links.append(self)
	if is_training():  # The scene has been reloaded.
		declared.set_properties(GdqnParameters.drawn())


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	if is_launched_by_trainer():
		port = int(_arguments["port"])
	if action_repeat > 0:
		action_repeat = maxi(1, int(_arguments.get("action_repeat", action_repeat)))
	if is_training():
		trainer_arrived.emit.call_deferred(GdqnSession.current.settings)


func _exit_tree() -> void:
	_links.erase(self)
	if is_training():
		GdqnSession.current.cast.roster.note_scene_leaving(GdqnCopies.tree_of(self))


func _process(_delta: float) -> void:
	if is_training():
		set_process(false)
		return
	var is_wanted := is_launched_by_trainer() or (listen_in_editor and _runs_from_editor)
	if self != _links[0] or not is_wanted:
		return
	var status := _wire.status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		_greet()
	elif status != StreamPeerTCP.STATUS_CONNECTING and Time.get_ticks_msec() >= _next_dial_msec:
		_dial()


## The link of the scene that [param node] is in; null if there is none.
static func nearest_to(node: Node) -> GdqnTrainerLink:
	for link in _links:
		if node.is_ancestor_of(link):
			return link
	return nearest_to(node.get_parent()) if node.get_parent() else null


## In a game that plays a policy, a [code]--port[/code] by itself is the game's own.
func is_launched_by_trainer() -> bool:
	if not _arguments.has("port"):
		return false
	return _arguments.has("env_seed") or not get_tree().has_group(PLAYERS)


func is_training() -> bool:
	return GdqnSession.current != null


## Shows [param reason] to the trainer's user, as an error. Call it while handling
## [signal trainer_arrived] or [signal parameters_asked].
func refuse(reason: String) -> void:
	_refusal = reason


## Emits [signal parameters_asked] on every link, and returns the reason for a refusal.
func objection_to(values: Dictionary) -> String:
	for link: GdqnTrainerLink in _links.duplicate():
		link._refusal = ""
		link.parameters_asked.emit(values)
		if link._refusal:
			return link._refusal
	return ""


## What the game declares to a trainer.
func profile() -> Dictionary:
	var facts := {
		"parameters": declared.values(),
		"independent_agents": independent_agents,
		"action_repeat": action_repeat,
		"godot": Engine.get_version_info()["string"],
	}
	if GdqnCopies.total:
		facts["copies"] = GdqnCopies.total
	if game_name:
		facts["game"] = game_name
	if parameters.has("level") and _orders.settings["level"] is String:
		facts["level"] = _orders.settings["level"]
	return facts.merged(about)


func _dial() -> void:
	if is_launched_by_trainer() and _next_dial_msec > GIVE_UP_MSEC:
		printerr("No trainer listens on port %d. Start the game with `gdqn train`." % port)
		get_tree().quit(1)
	_next_dial_msec = Time.get_ticks_msec() + RETRY_MSEC
	_wire.dial(port)


func _greet() -> void:
	_wire.send_without_delay()
	var request: Dictionary = GdqnWire.parse(_wire.receive()).get("gdqn", {})
	_orders = GdqnParameterOrders.new(self, request)
	_refusal = _orders.problem
	if not _refusal:
		for link: GdqnTrainerLink in _links.duplicate():
			link.declared.set_properties(GdqnParameters.drawn())
			link.trainer_arrived.emit(_orders.settings)
	if _refusal:
		_wire.receive()
		_wire.send_json(GdqnWire.error(_refusal))
		set_process(false)
		get_tree().quit()
		return
	var keeps_pace := is_launched_by_trainer() or _orders.settings.has("has_person")
	if action_repeat > 0 and not keeps_pace:
		Engine.physics_ticks_per_second *= editor_speed_up
		Engine.max_physics_steps_per_frame *= editor_speed_up
		Engine.time_scale = editor_speed_up
	var session := GdqnSession.new(_wire, request, self)
	session.orders = _orders
	get_tree().root.add_child(session)
