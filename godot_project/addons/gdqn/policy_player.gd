class_name GdqnPolicyPlayer
extends Node
## Drives the scene's agents with a trained policy, in plain GDScript. Add it and pick the file.
##
## A Godot RL Agents Sync node may stay in the scene, in any mode. In a game that a trainer
## launches, this node does nothing.

signal decided(agent: Node, q_values: PackedFloat32Array, action: int)
signal episode_ended(agent: Node, total_reward: float, info: Dictionary)
## The policy cannot play. [param message] is also on screen and in the log.
signal failed(message: String)

## The file from [code]gdqn export-model --format godot[/code].
@export_file("*.json") var policy_file := ""
## Read when the scene starts. Turn it off to train from the editor through a Sync node.
@export var enabled := true
## The agents to drive. Leave it empty for the AGENT group, less those set to a human mode.
@export var agents: Array[Node] = []
## Shows the first agent's Q-values.
@export var show_overlay := false
## The pace of a turn-based game. At 0, only [method step] advances it.
@export_range(0.0, 2.0, 0.05, "suffix:s") var seconds_per_turn := 0.3

var policy: GdqnPolicy
## Physics frames per decision, as in training; 0 for a turn-based game.
var action_repeat := 8

var _is_playing := false
var _frames_left := 0
## The reward so far in each known agent's episode, by instance id.
var _returns := {}
var _overlay: GdqnQOverlay


func _enter_tree() -> void:
	if policy or not enabled or GdqnArguments.parse().has("port"):
		return
	policy = GdqnPolicy.new(policy_file)
	if policy_file.is_empty():
		policy.problem = "%s has no policy. Pick its Policy File in the inspector." % name
	_is_playing = true
	process_physics_priority = 1_000_000
	# This runs before any _ready(), so the Sync node has not started yet.
	var sync := GdqnStockSync.find(self)
	if sync:
		action_repeat = sync.action_repeat
		GdqnStockSync.take_over(sync).connect(_tick)
		print("%s plays in place of %s. Disable it to train from the editor." % [name, sync.name])
	for node in get_tree().root.find_children("*", "Node", true, false):
		if node is GdqnTrainerLink:
			action_repeat = node.action_repeat
			node.trainer_arrived.connect(stop.unbind(1))
	if policy.action_repeat >= 0:
		action_repeat = policy.action_repeat
	ready.connect(set_physics_process.bind(sync == null), CONNECT_ONE_SHOT)


func _ready() -> void:
	if not _is_playing:
		return
	_overlay = GdqnQOverlay.new()
	_overlay.visible = false
	var layer := CanvasLayer.new()
	layer.add_child(_overlay)
	add_child(layer)
	if policy.problem:
		_fail()


func _physics_process(_delta: float) -> void:
	_tick()


## Makes one decision for every agent.
func step() -> void:
	var driven := _driven()
	for agent in driven:
		if not _is_playing or not _adopt(agent):
			return
	# As in training, every agent observes before any acts.
	var observations := driven.map(func(agent: Node) -> Dictionary: return agent.get_obs())
	for index in driven.size():
		var q_values := policy.q_values(observations[index])
		if policy.problem:
			_fail()
			return
		var has_ended := _settle(driven[index])
		var best := GdqnQNetwork.greedy(q_values)
		if index == 0:
			_overlay.visible = show_overlay
			_overlay.show_decision(policy.action_names, q_values, has_ended)
		decided.emit(driven[index], q_values, best)
		driven[index].set_action(policy.action(best))


## Makes no more decisions.
func stop() -> void:
	_is_playing = false
	if _overlay:
		_overlay.hide()


func _tick() -> void:
	_frames_left -= 1
	if not _is_playing or _frames_left > 0 or (action_repeat == 0 and seconds_per_turn == 0):
		return
	var turn := roundi(seconds_per_turn * Engine.physics_ticks_per_second)
	_frames_left = action_repeat if action_repeat > 0 else turn
	step()


## Looked up for each decision, since agents may be spawned and freed.
func _driven() -> Array:
	if agents:
		return agents.filter(func(agent: Variant) -> bool: return is_instance_valid(agent))
	return get_tree().get_nodes_in_group(GdqnAgentGroup.GROUP).filter(
		func(agent: Node) -> bool:
			return GdqnStockSync.mode_of(agent) not in ["HUMAN", "RECORD_EXPERT_DEMOS"]
	)


func _adopt(agent: Node) -> bool:
	var id := agent.get_instance_id()
	if _returns.has(id):
		return true
	if not policy.fit(agent):
		_fail()
		return false
	_returns[id] = 0.0
	agent.tree_exited.connect(func() -> void: _returns.erase(id), CONNECT_ONE_SHOT)
	GdqnStockSync.set_to_inference(agent)
	if agent.has_method(&"set_heuristic"):
		agent.set_heuristic("model")
	return true


## Takes the agent's reward and ending, as a trainer does. True if its episode has ended.
func _settle(agent: Node) -> bool:
	var id := agent.get_instance_id()
	_returns[id] += GdqnAgentGroup.take_reward(agent)
	var ending: Variant = GdqnAgentGroup.take_ending(agent)
	if ending != null:
		var total: float = _returns[id]
		_returns[id] = 0.0
		episode_ended.emit(agent, total, ending)
	return ending != null


func _fail() -> void:
	stop()
	add_child(GdqnNotice.new(policy.problem))
	failed.emit(policy.problem)
