extends Node
## An agent in the style of Godot RL Agents. It declares its keys out of alphabetical order.

enum ControlModes { INHERIT_FROM_SYNC, HUMAN, TRAINING, ONNX_INFERENCE, RECORD_EXPERT_DEMOS }

@export var control_mode := ControlModes.INHERIT_FROM_SYNC

var heuristic := "human"
var done := false
var reward := 0.0
var is_broken := false
## The physics frame and the action of each decision, with each value's type kept.
var decisions := []


func _ready() -> void:
	add_to_group("AGENT")


func get_obs() -> Dictionary:
	var count := decisions.size()
	return {"speed": [sin(count), NAN if is_broken else cos(count)], "gear": count % 3}


func get_obs_space() -> Dictionary:
	return {"speed": {"size": [2], "space": "box"}, "gear": {"size": 3, "space": "discrete"}}


func get_action_space() -> Dictionary:
	return {
		"move": {"size": 1, "action_type": "continuous"},
		"jump": {"size": 2, "action_type": "discrete"},
	}


func set_action(action: Dictionary) -> void:
	decisions.append([Engine.get_physics_frames(), action, action["jump"] is int])
	reward += 1.0
	done = decisions.size() % 4 == 0


func set_heuristic(who: String) -> void:
	heuristic = who


func get_reward() -> float:
	return reward


func zero_reward() -> void:
	reward = 0.0


func get_done() -> bool:
	return done


func set_done_false() -> void:
	done = false
