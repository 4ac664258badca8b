class_name GdqnTrainerLink
extends Node
## Connects the scene's agents to a trainer: gdqn, or the stock godot-rl wrapper.
##
## A trainer that launches the game passes [code]--port[/code]. Run from the editor, the link
## keeps trying [member port], so the game and the trainer may start in either order.

## A trainer has connected. Build or adjust the agents now, or call [method refuse].
## [param settings] holds the command line's arguments and what the trainer asked for.
signal trainer_arrived(settings: Dictionary)

const RETRY_MSEC := 250
## How long one drawn frame may spend on a turn-based game's steps.
const FRAME_BUDGET_USEC := 25_000

## Physics frames per decision. Use 0 for a turn-based game, which advances inside
## [code]set_action()[/code] and then runs as fast as the trainer asks.
@export_range(0, 16, 1, "or_greater") var action_repeat := 8
@export var port := 11008
## Whether a game run from the editor looks for a trainer.
@export var listen_in_editor := true
## How much faster than real time a game run from the editor trains.
@export_range(1, 32) var editor_speed_up := 8

## Facts about the game that the trainer stores with its models.
var about := {}

var _arguments := GdqnArguments.parse()
## A game that was exported without a template runs on the editor's binary, but from a pack.
var _runs_from_editor := (
	OS.has_feature("editor") and not FileAccess.file_exists("res://project.binary")
)
var _wire := GdqnWire.new()
var _session: GdqnSession
var _refusal := ""
var _frames_left := 0
var _next_dial_msec := 0


func _ready() -> void:
	# The reply must describe the world after every other node's physics frame.
	process_physics_priority = 1_000_000
	process_mode = Node.PROCESS_MODE_ALWAYS
	port = int(_arguments.get("port", port))
	if action_repeat > 0:
		action_repeat = maxi(1, int(_arguments.get("action_repeat", action_repeat)))


func is_launched_by_trainer() -> bool:
	return _arguments.has("port")


func is_training() -> bool:
	return _session != null


## Turns the trainer away with [param reason]. Call it while handling [signal trainer_arrived].
func refuse(reason: String) -> void:
	_refusal = reason


func _process(_delta: float) -> void:
	if _session == null:
		_look_for_trainer()
	elif action_repeat == 0:
		_serve_turns()


func _physics_process(_delta: float) -> void:
	_frames_left -= 1
	if _session == null or action_repeat == 0 or _frames_left > 0:
		return
	if _session.owed:
		_session.reply()
	while _session.is_open and not _session.owed:
		_session.serve()
	_frames_left = action_repeat
	if not _session.is_open:
		_leave()


func _serve_turns() -> void:
	var headless := DisplayServer.get_name() == "headless"
	var deadline := Time.get_ticks_usec() + FRAME_BUDGET_USEC
	while _session.is_open and (headless or _wire.wait(deadline)):
		_session.serve()
		if _session.owed:
			_session.reply()
	if not _session.is_open:
		_leave()


func _look_for_trainer() -> void:
	if not (is_launched_by_trainer() or listen_in_editor and _runs_from_editor):
		return
	var status := _wire.status()
	if status == StreamPeerTCP.STATUS_CONNECTED:
		_wire.send_without_delay()
		_session = GdqnSession.new(_wire, _greet)
	elif status != StreamPeerTCP.STATUS_CONNECTING and Time.get_ticks_msec() >= _next_dial_msec:
		if is_launched_by_trainer() and _next_dial_msec > 20 * RETRY_MSEC:
			printerr("No trainer listens on port %d. Start the game with `gdqn train`." % port)
			get_tree().quit(1)
		_next_dial_msec = Time.get_ticks_msec() + RETRY_MSEC
		_wire.dial(port)


func _greet(request: Dictionary) -> Dictionary:
	trainer_arrived.emit(_arguments.merged(request.get("settings", {}), true))
	if _refusal:
		return GdqnReplies.error(_refusal)
	var group := GdqnAgentGroup.new(get_tree().get_nodes_in_group(GdqnAgentGroup.GROUP))
	if group.problem:
		return GdqnReplies.error(group.problem)
	group.set_heuristic("model")
	group.set_seed(int(_arguments.get("env_seed", 0)))
	_session.group = group
	if action_repeat > 0 and not is_launched_by_trainer():
		Engine.physics_ticks_per_second *= editor_speed_up
		Engine.max_physics_steps_per_frame *= editor_speed_up
		Engine.time_scale = editor_speed_up
	return GdqnReplies.env_info(group, action_repeat, about)


func _leave() -> void:
	process_mode = Node.PROCESS_MODE_DISABLED
	get_tree().quit()
