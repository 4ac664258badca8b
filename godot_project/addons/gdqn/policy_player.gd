@icon("icons/policy_player.svg")
class_name GdqnPolicyPlayer
extends Node
## Drives the scene's agents with a trained policy, in plain GDScript. Add it and pick the file.
##
## A Godot RL Agents Sync node may stay in the scene, in any mode. Under a trainer this node does
## nothing, unless [member plays_in_training] is on.

## [param action] is the chosen output; -1 for a policy with a head per branch.
signal decided(agent: Node, q_values: PackedFloat32Array, action: int)
## [param agent] is null if it has been freed.
signal episode_ended(agent: Node, total_reward: float, info: Dictionary)
## The policy cannot play. [param message] is also on screen and in the log.
signal failed(message: String)

## More frames than any agent waits between decisions.
const WHOLE_PERIOD := 1 << 20

## The file from [code]gdqn export-model --format godot[/code].
@export_file("*.json") var policy_file := ""
## At 1 the agents always take their best action. Lower, they often take one that is nearly as
## good, and more seldom a bad one. It may be changed while the game runs.
@export_range(0.0, 1.0, 0.01) var difficulty := 1.0
## Read when the scene starts. Turn it off to train from the editor through a Sync node.
@export var enabled := true
## The agents to drive. Leave it empty for the AGENT group's agents of the policy's behaviour,
## except those set to a human mode and those that another player lists or keeps frozen.
@export var agents: Array[Node] = []
## Keeps its agents frozen on this policy while a trainer trains the others.
@export var plays_in_training := false
## Shows the first agent's Q-values, and draws its sensors.
@export var show_overlay := false
## Where the overlay starts. It can be dragged from there.
@export var overlay_corner := GdqnFloatingPanel.Place.TOP_RIGHT
## The pace of a turn-based game. At 0, only [method step] advances it.
@export_range(0.0, 2.0, 0.05, "suffix:s") var seconds_per_turn := 0.3

var policy: GdqnPolicy
## Physics frames per decision, as in training; 0 for a turn-based game.
var action_repeat := 8

var _is_playing := false
var _roster: GdqnRoster
## The roster, or a [GdqnLockStep] over it.
var _clock: RefCounted
var _actors := {}
var _difficulty := GdqnDifficulty.new()
var _frames_to_turn := 0
var _display: GdqnPolicyDisplay
## Whether a Sync node trains the other agents.
var _is_beside_sync := false


func _enter_tree() -> void:
	var has_trainer := GdqnArguments.are_from_trainer() or GdqnSession.current != null
	var leaves_play_to_trainer := has_trainer and not plays_in_training
	var has_entered_before := policy != null
	if has_entered_before or leaves_play_to_trainer or not enabled:
		return
	policy = GdqnPolicy.new(policy_file)
	if policy_file.is_empty():
		policy.problem = "%s has no policy. Pick its Policy File in the inspector." % name
	_is_playing = true
	add_to_group(GdqnTrainerLink.PLAYERS)
	# Ahead of a trainer's reply, and after every other node.
	process_physics_priority = 999_999
	# This runs before any _ready(), so the Sync node has not started yet.
	var sync := GdqnStockSync.find(self)
	_find_action_repeat(sync)
	_roster = GdqnRoster.new(get_tree(), action_repeat, _driven)
	_roster.seated.connect(_on_seated)
	_roster.dismissed.connect(func(seat: GdqnSeat) -> void: _actors.erase(seat))
	_start_clock(sync, has_trainer)


## Sets what makes the agents decide: this node's frames, or those of a Sync node.
func _start_clock(sync: Node, has_trainer: bool) -> void:
	_clock = _roster
	if sync:
		_clock = GdqnLockStep.new(_roster, action_repeat)
		_is_beside_sync = has_trainer
	if _is_beside_sync:
		get_tree().node_added.connect(_keep_from_sync)
		get_tree().root.find_children("*", "Node", true, false).map(_keep_from_sync)
	elif sync:
		GdqnStockSync.take_over(sync).connect(_tick)
		ready.connect(set_physics_process.bind(false), CONNECT_ONE_SHOT)
		print("%s plays in place of %s. Disable it to train from the editor." % [name, sync.name])
	elif action_repeat > 0:
		get_tree().physics_frame.connect(_on_frame_start)


func _ready() -> void:
	if not _is_playing:
		return
	_display = GdqnPolicyDisplay.new(overlay_corner)
	add_child(_display)
	if policy.problem:
		_fail(policy.problem)


func _physics_process(_delta: float) -> void:
	_tick()


## Makes one decision for every agent, unless its [code]needs_decision()[/code] is false.
func step() -> void:
	_decide(WHOLE_PERIOD)


## Makes no more decisions. A person can then play the characters that read a [GdqnInput].
func stop() -> void:
	_is_playing = false
	if _display:
		_display.show_nothing()
	for seat: GdqnSeat in _actors:
		if seat.is_present() and seat.agent is GdqnAIController:
			seat.agent.get_gdqn_rig().input.is_driven = false


## Plays on after [method stop], from wherever the agents are now.
func resume() -> void:
	if _is_playing or policy == null:
		return
	if policy.problem or _roster.problem:
		return
	_is_playing = true
	for seat in _roster.seats:
		if seat.is_present():
			seat.forget()
			seat.is_playing = false
			seat.frames_left = 0


## Whether [param agent] is one of this player's.
func drives(agent: Node) -> bool:
	if agents:
		return agent in agents
	if not plays_in_training and _is_claimed(agent):
		return false
	if not policy.behavior:
		return true
	var is_named := GdqnAgentGroup.behavior_of(agent) == policy.behavior
	# Agents that name no behaviour are told apart by their spaces.
	if is_named and policy.behavior == GdqnAgentGroup.SHARED and agent.is_node_ready():
		return policy.misfit_of(agent).is_empty()
	return is_named


## Whether another player lists [param agent], or keeps it frozen in training.
func _is_claimed(agent: Node) -> bool:
	for other in GdqnCopies.tree_of(self).get_nodes_in_group(GdqnTrainerLink.PLAYERS):
		if (other.agents or other.plays_in_training) and other.drives(agent):
			return true
	return false


func _find_action_repeat(sync: Node) -> void:
	if sync:
		action_repeat = sync.action_repeat
	for node in get_tree().root.find_children("*", "Node", true, false):
		if node is GdqnTrainerLink:
			action_repeat = node.action_repeat
			if not plays_in_training:
				node.trainer_arrived.connect(stop.unbind(1))
	if policy.action_repeat >= 0:
		action_repeat = policy.action_repeat


func _on_frame_start() -> void:
	if is_inside_tree() and can_process() and is_physics_processing():
		_decide(0)


func _tick() -> void:
	_frames_to_turn -= 1
	if action_repeat > 0:
		_decide(1)
	elif GdqnSession.current or (seconds_per_turn > 0 and _frames_to_turn <= 0):
		_frames_to_turn = roundi(seconds_per_turn * Engine.physics_ticks_per_second)
		step()


func _decide(frames: int) -> void:
	if not _is_playing:
		return
	var due: Array[GdqnSeat] = _clock.due(frames)
	_announce_endings()
	# As in training, every agent observes before any acts.
	var actions: Array[Dictionary] = []
	for seat in due:
		if _is_playing:
			actions.append(_choose(seat))
	if _roster.problem:
		_fail(_roster.problem)
	for index in actions.size():
		if _is_playing and actions[index]:
			due[index].act(actions[index])
	if due:
		_clock.finish_decisions()


func _announce_endings() -> void:
	for ending in _roster.take_endings():
		var agent: Node = ending.seat.agent if is_instance_valid(ending.seat.agent) else null
		if ending.counts:
			episode_ended.emit(agent, ending.total_reward, ending.info)


func _choose(seat: GdqnSeat) -> Dictionary:
	if not seat.is_present():  # A listener to episode_ended may have removed it.
		return {}
	var actor: GdqnActor = _actors[seat]
	if not seat.is_playing:
		actor.start_episode()
	_difficulty.level = difficulty
	actor.difficulty = _difficulty
	var action := actor.choose()
	if policy.problem:
		_fail(policy.problem)
		return action
	seat.take_reward()
	if seat == _roster.seats[0]:
		if show_overlay:
			_display.show_choice(seat.agent, policy, actor, not seat.is_playing)
		else:
			_display.show_nothing()
	decided.emit(seat.agent, actor.q_values, actor.outputs[0] if policy.is_joint else -1)
	return action


func _driven() -> Array:
	if agents:
		return agents.filter(
			func(agent: Variant) -> bool: return is_instance_valid(agent) and agent.is_inside_tree()
		)
	var found := []
	for agent: Node in GdqnCopies.tree_of(self).get_nodes_in_group(GdqnAgentGroup.GROUP):
		var is_human := GdqnStockSync.mode_of(agent) in ["HUMAN", "RECORD_EXPERT_DEMOS"]
		if (_is_beside_sync or not is_human) and drives(agent):
			found.append(agent)
	return found


func _keep_from_sync(node: Node) -> void:
	if node.has_method(&"get_obs") and drives(node):
		GdqnStockSync.keep_from_training(node)


func _on_seated(seat: GdqnSeat) -> void:
	if policy.fit(seat.agent):
		GdqnStockSync.set_to_inference(seat.agent)
		_actors[seat] = GdqnActor.new(policy, seat.agent)
	else:
		_fail(policy.problem)


func _fail(problem: String) -> void:
	if _is_playing:
		stop()
		add_child(GdqnNotice.new(problem))
		failed.emit(problem)
