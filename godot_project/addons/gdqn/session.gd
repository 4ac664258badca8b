class_name GdqnSession
extends Node
## Answers one trainer's requests. It lives beside the current scene, and so outlasts a reload.

## The version of gdqn's additions to the godot-rl protocol.
const VERSION := 2
## The methods through which an agent may describe its game to the inspector.
const VIEWS := [&"draw_sketch", &"list_states"]
## What a trainer may ask of this version of the addon, and not of every earlier one.
const ABILITIES := ["parameters", "person"]
## How long one drawn frame may spend on a turn-based game's steps.
const FRAME_BUDGET_USEC := 25_000
## Frames to wait for a missing agent, and for any agent to need a decision.
const SPAWN_PATIENCE := 600
const DECISION_PATIENCE := 36_000
const NO_AGENT := (
	"The scene has no agent to train. Add a GdqnAIController, put your own controller in the "
	+ "AGENT group, or choose another scene."
)

static var current: GdqnSession

## What the link's [signal GdqnTrainerLink.trainer_arrived] was given.
var settings: Dictionary:
	get:
		return orders.settings
var orders: GdqnParameterOrders
var cast: GdqnCast

var _wire: GdqnWire
var _request: Dictionary
var _about: Dictionary
var _spawned_scenes: Array[PackedScene]
var _action_repeat: int
## The roster, or a [GdqnLockStep] over it.
var _clock: RefCounted
var _restarts: GdqnRestarts
var _replies: GdqnReplies
## Null unless a person is being recorded.
var _person: GdqnPerson
## The type of the reply that the trainer waits for, else empty.
var _pending := ""
var _frames_waited := 0
var _is_resetting := false
var _has_new_parameters := false
var _is_open := true
var _is_headless := DisplayServer.get_name() == "headless"


## [param request] is gdqn's part of the handshake; empty for any other trainer.
func _init(wire: GdqnWire, request: Dictionary, link: GdqnTrainerLink) -> void:
	_wire = wire
	_request = request
	_about = link.profile()
	_spawned_scenes = link.spawned_scenes
	_action_repeat = link.action_repeat
	# A reply must describe the world after every other node's physics frame.
	process_physics_priority = 1_000_000
	process_mode = Node.PROCESS_MODE_ALWAYS


func _ready() -> void:
	current = self
	cast = GdqnCast.new(get_tree(), _action_repeat, int(_request.get("action_bins", 3)))
	_restarts = GdqnRestarts.new(cast.roster)
	_clock = GdqnLockStep.new(cast.roster, _action_repeat)
	if _request.get("version", 0) >= VERSION and not _request.get("lock_step", false):
		_clock = cast.roster
		GdqnAIController.observes_every_ending = false
	if settings.has("has_person"):
		_person = GdqnPerson.new()
		add_child(_person)
	if _is_headless:
		OS.low_processor_usage_mode_sleep_usec = 0
	if _action_repeat > 0:
		get_tree().physics_frame.connect(_serve_frame.bind(0))


func _exit_tree() -> void:
	current = null


func _physics_process(_delta: float) -> void:
	_frames_waited += 1
	if _action_repeat > 0:
		_serve_frame(1)


func _process(_delta: float) -> void:
	if _action_repeat == 0:
		_serve_turns()


## Serves requests until one needs the game to advance.
func _serve_frame(frames: int) -> void:
	if _pending and not _reply(frames):
		return
	while _is_open:
		_serve_request()
		if _pending == "step":
			return
		if _pending and not _reply(0):
			return


func _serve_turns() -> void:
	var deadline := Time.get_ticks_usec() + FRAME_BUDGET_USEC
	var is_new_frame := true
	while _is_open:
		if _pending and not _reply(0, is_new_frame):
			return
		is_new_frame = false
		if not _is_headless and not _wire.wait(deadline):
			return
		_serve_request()


## Blocks for one request and carries it out.
func _serve_request() -> void:
	var frame := _wire.receive()
	_frames_waited = 0
	if frame.size() >= 4 and frame.decode_s32(0) == GdqnPackedReplies.PACKED:
		_replies.packed.act(frame)
		_start_step()
		return
	var message := GdqnWire.parse(frame)
	match message.get("type"):
		"env_info":
			_pending = "env_info"
		"reset":
			_start_reset(message)
		"action":
			_replies.json.act(message["action"])
			_start_step()
		"action_bins":
			cast.set_action_bins(int(message["count"]))
		"call":
			var seats := _replies.json.ordered(cast.roster.seats)
			_wire.send_json(GdqnCalls.returns(message, cast, seats))
		"sketch":
			_wire.send_json(GdqnCalls.sketches(message, cast))
		"person":
			_person.ask(cast.seat_at(message["seat"]), int(message["episodes"]))
			_pending = "person"
		_:
			_leave()


func _start_step() -> void:
	_clock.finish_decisions()
	_pending = "step"


func _start_reset(message: Dictionary) -> void:
	_has_new_parameters = message.has("parameters")
	if _has_new_parameters:
		orders.take(message["parameters"])
		if _is_refused(orders.problem):
			return
	cast.roster.refresh()
	if message.has("seed"):
		cast.set_seed(int(message["seed"]), int(message["first_agent"]))
	cast.reset()
	_is_resetting = true
	_pending = "reset"


## Sends the pending reply. False if the game must advance first.
func _reply(frames: int, is_new_frame := true) -> bool:
	match _pending:
		"env_info":
			return _declare()
		"person":
			return _answer_for_person()
	return _reply_with_decisions(frames, is_new_frame)


func _reply_with_decisions(frames: int, is_new_frame: bool) -> bool:
	if _is_resetting:
		if cast.is_resetting() and _frames_waited < maxi(_action_repeat, 1):
			return false
		_is_resetting = false
		cast.forget()
		if _has_new_parameters and _is_refused(orders.problem_after_reset(cast)):
			return true
	var due: Array[GdqnSeat] = _clock.due(frames)
	if cast.problem or cast.roster.problem:
		return _fail(cast.problem + cast.roster.problem)
	# After an ending, let queue_free() and deferred calls take effect before the next turn.
	var may_change: bool = _is_headless and cast.roster.endings and not _about["independent_agents"]
	if (may_change and not is_new_frame) or not _is_complete(due):
		return false
	var problem := _replies.send(_pending, due, cast.roster.take_endings())
	if problem:
		return _fail(problem)
	_pending = ""
	return _is_open


func _declare() -> bool:
	cast.roster.refresh()
	if cast.roster.problem:
		return _fail(cast.roster.problem)
	if cast.roster.seats.is_empty():
		if _frames_waited > SPAWN_PATIENCE:
			_fail(NO_AGENT)
		return false
	for scene in _spawned_scenes:
		cast.preview(scene)
	cast.is_declared = true
	cast.set_seed(int(settings.get("env_seed", 0)))
	_replies = GdqnReplies.new(_wire, cast.behaviors, _request.get("version", 0) >= VERSION)
	_about["version"] = VERSION
	_about["abilities"] = ABILITIES
	_about["views"] = VIEWS.filter(cast.has_agent_with)
	_about["behaviors"] = cast.behaviors.map(
		func(x: GdqnBehavior) -> Variant: return x.declaration()
	)
	_wire.send_json(_replies.json.env_info().merged({"gdqn": _about}))
	_pending = ""
	return true


## Whether the agents in [param due] are enough for a reply. After a long wait in vain, it
## restarts the scene or gives up.
func _is_complete(due: Array[GdqnSeat]) -> bool:
	_restarts.reload_empty_scenes()
	if _clock == cast.roster:
		# A person's episode is stored at once, even if the game now shows a last screen.
		var has_persons_ending := _person != null and not cast.roster.endings.is_empty()
		if due or has_persons_ending or cast.roster.is_all_resting():
			return true
	elif due:
		var row := _replies.json.ordered(due)
		if due.size() == row.size() and null not in row:
			return true
		if _frames_waited > SPAWN_PATIENCE:
			_fail("A VecEnv needs the same number of agents all the time. Use `gdqn train`.")
	if _frames_waited > DECISION_PATIENCE:
		_fail("No agent has needed a decision for ten minutes of play. Check needs_decision().")
	return false


func _answer_for_person() -> bool:
	var answer := _person.answer()
	if answer:
		_wire.send_json(answer)
		_pending = ""
	return not answer.is_empty()


## Answers with [param problem], if there is one. The trainer may then ask for something else.
func _is_refused(problem: String) -> bool:
	if problem:
		_wire.send_json(GdqnWire.error(problem))
		_pending = ""
	return not problem.is_empty()


## Tells the trainer why the game cannot go on, and quits. It returns false, as no reply is made.
func _fail(message: String) -> bool:
	_wire.send_json(GdqnWire.error(message))
	if _request.is_empty():
		push_error(message)
	_leave()
	return false


func _leave() -> void:
	_is_open = false
	_pending = ""
	get_tree().quit()
