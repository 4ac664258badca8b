class_name GdqnInput
extends RefCounted
## One character's own [Input]: what its agent presses, or the real one while no agent plays it.
##
## Godot has one [Input] for the whole game, so agents that pressed it would move each other and
## the person beside them. In a character's script, add
## [code]@onready var input := GdqnInput.of(self)[/code] and write [code]input.[/code] for
## [code]Input.[/code] wherever it reads an action.

## Whether an agent presses the actions. Its first decision turns this on.
var is_driven := false

var _held := {}
## For each action, the physics frame and the drawn frame of its last press or release.
var _pressed_at := {}
var _released_at := {}


## The input of the character that [param node] is, or is part of. A character is the parent of a
## [GdqnAIController]. Any other node gets the real input.
static func of(node: Node) -> GdqnInput:
	for child in node.get_children():
		if child is GdqnAIController and child.get_gdqn_rig().input_actions():
			return child.get_gdqn_rig().input
	return of(node.get_parent()) if node.get_parent() else GdqnInput.new()


func is_action_pressed(action: StringName, exact_match := false) -> bool:
	return _held.has(action) if is_driven else Input.is_action_pressed(action, exact_match)


## For an agent, it is true for one frame after each decision that chooses [param action].
func is_action_just_pressed(action: StringName, exact_match := false) -> bool:
	if is_driven:
		return _is_now(_pressed_at.get(action))
	return Input.is_action_just_pressed(action, exact_match)


func is_action_just_released(action: StringName, exact_match := false) -> bool:
	if is_driven:
		return _is_now(_released_at.get(action))
	return Input.is_action_just_released(action, exact_match)


func get_action_strength(action: StringName, exact_match := false) -> float:
	return float(_held.has(action)) if is_driven else Input.get_action_strength(action, exact_match)


func get_axis(negative: StringName, positive: StringName) -> float:
	return get_action_strength(positive) - get_action_strength(negative)


func get_vector(
	left: StringName, right: StringName, up: StringName, down: StringName, deadzone := -1.0
) -> Vector2:
	if is_driven:
		return Vector2(get_axis(left, right), get_axis(up, down)).limit_length()
	return Input.get_vector(left, right, up, down, deadzone)


## Call it at the start of a physics frame.
func press(action: StringName) -> void:
	_held[action] = true
	_pressed_at[action] = [Engine.get_physics_frames(), Engine.get_process_frames()]


func release(action: StringName) -> void:
	if _held.erase(action):
		_released_at[action] = [Engine.get_physics_frames(), Engine.get_process_frames()]


func _is_now(frames: Variant) -> bool:
	if frames == null:
		return false
	if Engine.is_in_physics_frame():
		return frames[0] == Engine.get_physics_frames()
	return frames[1] == Engine.get_process_frames()
