class_name GdqnAIController
extends Node
## The base of an agent. Override [method get_obs], [method get_action_space],
## [method set_action] and [method reset]; add to [member reward]; call [method end_episode].

## The reward earned since the last decision.
var reward := 0.0
var done := false

var _ending := {}


func _enter_tree() -> void:
	add_to_group(GdqnAgentGroup.GROUP)


## What the agent sees, such as [code]{"obs": [0.5, -1.0]}[/code].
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
func end_episode(outcome: String, is_success: bool, truncated := false) -> void:
	done = true
	_ending = {
		"outcome": outcome,
		"is_success": is_success,
		"TimeLimit.truncated": truncated,
		"terminal_observation": get_obs(),
	}
	reset()


func get_info() -> Dictionary:
	return _ending if done else {}


func get_done() -> bool:
	return done


func set_done_false() -> void:
	done = false


func zero_reward() -> void:
	reward = 0.0
