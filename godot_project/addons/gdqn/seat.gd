class_name GdqnSeat
extends RefCounted
## One agent in a [GdqnRoster]: when it decides next, and how far its episode has come.

var agent: Node
## The copy of the scene that it plays in, or the whole tree.
var copy: GdqnCopyTree
## Its behaviour and its number within that, for a trainer. A freed agent's number is used again.
var behavior: GdqnBehavior
var id := -1

## Physics frames per decision; 0 in a turn-based game.
var period: int
var frames_left := 0
## Whether it has decided in its current episode.
var is_playing := false
var has_ended_before := false
## The trainer needs nothing more from it until the next reset.
var is_resting := false
## The reward of its episode so far.
var total_reward := 0.0

## Looked up once, since every frame asks.
var can_end: bool
var decides_on_demand: bool
var resets_later: bool

## What the agent held as it left the tree, after which it may be freed at any moment.
var parting_reward := 0.0
var parting_info: Variant = null

var _can_zero_reward: bool
var _parts := {}
var _stats := {}


func _init(node: Node, action_repeat: int) -> void:
	agent = node
	copy = GdqnCopies.tree_of(node)
	var has_own_pace: bool = node is GdqnAIController and node.frames_per_decision > 0
	period = node.frames_per_decision if has_own_pace and action_repeat > 0 else action_repeat
	can_end = node.has_method(&"get_done")
	decides_on_demand = node.has_method(&"needs_decision")
	resets_later = "needs_reset" in node
	_can_zero_reward = node.has_method(&"zero_reward")


func is_present() -> bool:
	return is_instance_valid(agent) and agent.is_inside_tree()


## Whether it must decide, [param frames] physics frames after the last call.
func advance(frames: int, is_frame_start: bool) -> bool:
	frames_left -= frames
	# A Godot RL Agents game resets a frame after it asks to. One that never does still decides.
	if resets_later and not is_playing:
		var has_waited_a_period := frames_left <= -period
		if agent.needs_reset and not has_waited_a_period:
			return false
	if decides_on_demand:
		# As a frame starts, only a new episode may ask for a decision.
		if is_frame_start and is_playing:
			return false
		return agent.needs_decision()
	return frames_left <= 0


## The reward since the last call.
func take_reward() -> float:
	var reward: float = agent.get_reward()
	if _can_zero_reward:
		agent.zero_reward()
	total_reward += reward
	return reward


## Moves the agent's reward parts and stats here, where they outlast it.
func gather_reports() -> void:
	if not (is_instance_valid(agent) and agent is GdqnAIController):
		return
	var parts: Dictionary = agent.take_reward_parts()
	for part: String in _parts:
		parts[part] = parts.get(part, 0.0) + _parts[part]
	_parts = parts
	_stats.merge(agent.take_stats(), true)


## The reward parts and the stats since the last call, or nothing if there are neither.
func take_reports() -> Array:
	gather_reports()
	if _parts.is_empty() and _stats.is_empty():
		return []
	var reports := [_parts, _stats]
	_parts = {}
	_stats = {}
	return reports


func act(action: Dictionary) -> void:
	is_playing = true
	frames_left = period
	if is_instance_valid(agent):  # Another agent's action may just have freed it.
		agent.set_action(action)


## Drops its reward and any ending, so that a reset does not count as an episode.
func forget() -> void:
	GdqnAgentGroup.take_reward(agent)
	GdqnAgentGroup.take_ending(agent)
	take_reports()
	total_reward = 0.0
