@icon("icons/controller.svg")
class_name GdqnAIController
extends Node
## Makes its parent an agent. Add sensors and [GdqnInputAction] nodes beneath it, override
## [method reset], and call [method add_reward] and [method end_episode].
##
## To observe or act in code, override [method get_obs], or [method get_action_space] and
## [method set_action].
##
## Three more methods are used if you write them. [code]get_action_mask() -> Dictionary[/code] gives
## a boolean per choice for each discrete key that it lists. [code]needs_decision() -> bool[/code]
## replaces the clock: the agent decides whenever that is true, such as on its turn.
## [code]get_action() -> Dictionary[/code] tells [code]gdqn record[/code] what the person wants, as
## [method set_action] takes it, or is empty until they have moved.

## gdqn's trainer turns this off: it learns from a last state only where time ran out.
static var observes_every_ending := true
## Whether any agent has recorded a reward part or a stat. Until then nobody need ask for them.
static var has_reports := false

## Agents with the same name share a policy. Give each role, such as "hunter", its own.
@export var behavior_name := ""
## Physics frames per decision for this agent. At 0, the trainer link's Action Repeat applies.
@export_range(0, 16, 1, "or_greater") var frames_per_decision := 0
## After this much play an episode ends with the outcome "timeout". At 0 there is no limit,
## nor is there while a person presses the character's input actions.
@export_range(0, 120, 0.5, "or_greater", "suffix:s") var max_episode_seconds := 0.0

## The reward earned since the last decision.
var reward := 0.0
var done := false
## Set by gdqn for the rest of a physics frame in which an episode has already ended.
var ended_this_frame := false

var _ending := {}
# The prefix keeps these clear of the names in scripts that extend this one.
var _gdqn_ending_frame := -1
var _gdqn_rig := GdqnRig.new(self)
var _gdqn_tally := GdqnTally.new()


func _enter_tree() -> void:
	add_to_group(GdqnAgentGroup.GROUP)
	_gdqn_rig.enter_tree()


## What the agent sees, such as [code]{"obs": [0.5, velocity, is_on_floor()]}[/code].
## By default it is what the sensors beneath this node read, under the key "obs".
func get_obs() -> Dictionary:
	return _gdqn_rig.observation()


## A name for each input, with the keys of [method get_obs] in sorted order.
func get_obs_names() -> Variant:
	return _gdqn_rig.observation_names()


## What the agent can do, such as [code]{"move": {"size": 3, "action_type": "discrete"}}[/code].
## A discrete entry may add [code]"names"[/code], one per value. By default there is a key for
## each [GdqnInputAction] beneath this node.
func get_action_space() -> Dictionary:
	return _gdqn_rig.action_space()


## Carries out a decision, such as [code]{"move": 2}[/code].
func set_action(action: Dictionary) -> void:
	_gdqn_rig.act(action)


## Puts the game back as it is at the start of an episode.
func reset() -> void:
	pass


## Puts the parent back where it started, at rest. Call it from [method reset].
func return_to_start() -> void:
	_gdqn_rig.return_to_start()


## This episode's value of one of the trainer link's Parameters. Without a trainer, its default.
func get_parameter(parameter: String) -> Variant:
	return GdqnParameters.of(self).value_of(parameter)


## Adds to the reward. TensorBoard shows each [param part], such as "coin", by itself.
func add_reward(value: float, part := "") -> void:
	reward += value
	if part:
		has_reports = true
		_gdqn_tally.add_part(part, value)


## Notes any other number for TensorBoard. Values with one [param stat] are averaged.
func record_stat(stat: String, value: float) -> void:
	has_reports = true
	_gdqn_tally.add_stat(stat, value)


## The sum of each reward part since the last call.
func take_reward_parts() -> Dictionary:
	return _gdqn_tally.take_parts()


## The mean of each stat since the last call.
func take_stats() -> Dictionary:
	return _gdqn_tally.take_stats()


## The sensors and input actions beneath this node.
func get_gdqn_rig() -> GdqnRig:
	return _gdqn_rig


## Starts a new episode without ending one: calls [method reset] and restarts the time limit.
func restart_episode() -> void:
	GdqnParameters.start_episode(self)
	_gdqn_rig.restart_clock()
	reset()


func get_reward() -> float:
	return reward


## Ends the episode and starts the next. Pass [param truncated] when only time ran out: the
## learner then keeps the value of the last state instead of counting it as zero.
## Of several calls in one frame, the first counts.
func end_episode(outcome: String, is_success: bool, truncated := false) -> void:
	if ended_this_frame:
		reward = 0.0  # It was meant for the episode that is already over.
		_gdqn_tally.parts.clear()
		return
	var is_same_frame := _gdqn_ending_frame == Engine.get_physics_frames()
	_gdqn_ending_frame = Engine.get_physics_frames()
	if done and _ending:
		if not is_same_frame:  # Nobody takes the endings while a person plays.
			_restart_after_ending()
		return
	done = true
	_ending = {"outcome": outcome, "is_success": is_success, "TimeLimit.truncated": truncated}
	if truncated or observes_every_ending:
		_ending["terminal_observation"] = get_obs()
	if truncated and has_method(&"get_action_mask"):
		_ending["terminal_mask"] = call(&"get_action_mask")
	_restart_after_ending()


func get_info() -> Dictionary:
	return _ending if done else {}


func get_done() -> bool:
	return done


func set_done_false() -> void:
	done = false
	_ending = {}


func zero_reward() -> void:
	reward = 0.0


## A reset() that clears the reward or done must not take the ending or its reward away.
func _restart_after_ending() -> void:
	var earned := reward
	var parts := _gdqn_tally.take_parts()
	restart_episode()
	reward = earned
	_gdqn_tally.parts = parts
	done = true
