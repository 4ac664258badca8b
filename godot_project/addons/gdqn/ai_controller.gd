class_name GdqnAIController
extends Node
## The base of an agent. Override [method get_obs], [method get_action_space],
## [method set_action] and [method reset]; add to [member reward]; call [method end_episode].
##
## Two more methods are used if you write them. [code]get_action_mask() -> Dictionary[/code] gives
## a boolean per choice for each discrete key that it lists. [code]needs_decision() -> bool[/code]
## replaces the clock: the agent decides whenever that is true, such as on its turn.

## gdqn's trainer turns this off: it learns from a last state only where time ran out.
static var observes_every_ending := true

## Agents with the same name share a policy. Give each role, such as "hunter", its own.
@export var behavior_name := ""
## Physics frames per decision for this agent. At 0, the trainer link's Action Repeat applies.
@export_range(0, 16, 1, "or_greater") var frames_per_decision := 0

## The reward earned since the last decision.
var reward := 0.0
var done := false
## Set by gdqn for the rest of a physics frame in which an episode has already ended.
var ended_this_frame := false

var _ending := {}


func _enter_tree() -> void:
	add_to_group(GdqnAgentGroup.GROUP)


## What the agent sees, such as [code]{"obs": [0.5, velocity, is_on_floor()]}[/code].
func get_obs() -> Dictionary:
	return {}


## What the agent can do, such as [code]{"move": {"size": 3, "action_type": "discrete"}}[/code].
## A discrete entry may add [code]"names"[/code], one per value.
func get_action_space() -> Dictionary:
	return {}


## Carries out a decision, such as [code]{"move": 2}[/code].
func set_action(_action: Dictionary) -> void:
	pass


## Starts a new episode.
func reset() -> void:
	pass


func get_reward() -> float:
	return reward


## Ends the episode and starts the next. Pass [param truncated] when only time ran out: the
## learner then keeps the value of the last state instead of counting it as zero.
## Of several calls in one frame, the first counts.
func end_episode(outcome: String, is_success: bool, truncated := false) -> void:
	if ended_this_frame:
		reward = 0.0  # It was meant for the episode that is already over.
		return
	if done and _ending:
		return
	done = true
	_ending = {"outcome": outcome, "is_success": is_success, "TimeLimit.truncated": truncated}
	if truncated or observes_every_ending:
		_ending["terminal_observation"] = get_obs()
	if truncated and has_method(&"get_action_mask"):
		_ending["terminal_mask"] = call(&"get_action_mask")
	var earned := reward
	reset()
	# A reset() that clears these must not take the ending or its reward away.
	reward = earned
	done = true


func get_info() -> Dictionary:
	return _ending if done else {}


func get_done() -> bool:
	return done


func set_done_false() -> void:
	done = false
	_ending = {}


func zero_reward() -> void:
	reward = 0.0
