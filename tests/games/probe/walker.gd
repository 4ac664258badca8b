extends Node
## An agent in the style of Godot RL Agents: it must reach a flag on a line of nine cells within
## ten steps. --quirk gives it the untidy numbers and habits of real games.

const CELLS := 9
const STEPS := 10

var arguments = {}
var index = 0
var reward = 0.0
var done = false
var needs_reset = false
var policy_name = "shared_policy"

var _cell = 0
var _flag = 0
var _step = 0
var _decisions = 0
var _is_fair = true
var _info = {}

@onready var _quirk = arguments.get("quirk", "")


func _ready():
	add_to_group("AGENT")
	if _quirk == "mirrored_twin" and index % 2:
		policy_name = "twin"
	_restart()


func _physics_process(_delta):
	if needs_reset:
		needs_reset = false
		_restart()


func get_obs_space():
	var space = {"obs": {"size": [get_obs()["obs"].size()], "space": "box"}}
	if _quirk == "masked":
		space["action_mask"] = {"size": [3], "space": "box"}
	return space


func get_obs():
	var unit = float(arguments.get("unit", 1))
	var origin = float(arguments.get("origin", 0))
	var values = [origin + unit * _cell, origin + unit * _flag]
	match _quirk:
		"late":
			values.append(0.0 if _decisions < 400 else randf_range(0, 5000))
		"spike":
			values[1] = 1e7 if randf() < 0.003 else values[1]
		"vector":
			values[1] = Vector2(_flag, 0)
		"nested":
			values[1] = [_flag, 0]
		"masked":
			var can_move = arguments.get("stuck") == null
			return {"obs": values, "action_mask": [can_move, 0, can_move]}
	return {"obs": values}


func get_action_space():
	var space = {_key(): {"size": 3, "action_type": "discrete"}}
	if _quirk == "button":
		space["grab"] = {"size": 1, "action_type": "discrete"}
	return space


func set_action(action):
	_decisions += 1
	_step += 1
	var pay = float(arguments.get("pay", 1))
	if _quirk in ["long", "endless"]:
		reward += 0.01 if action["move"] == 2 or _quirk == "long" else 0.0
		if _step == 2500 and _quirk == "long":
			_end(true)
		return
	if _quirk == "masked" and action["move"] == 1:
		reward = NAN  # The trainer stops at this.
	var is_mirrored = _quirk == "harder" or policy_name == "twin"
	_cell = clampi(_cell + (int(action[_key()]) - 1) * (-1 if is_mirrored else 1), 0, CELLS - 1)
	if _cell == _flag and action.get("grab", 1) == 1 and _is_fair:
		reward += pay
		_end(true)
		return
	reward -= 0.05 * pay
	if _step == STEPS:
		_end(false)


func get_reward():
	return reward


func get_info():
	return _info if done else {}


func get_done():
	return done


func set_done_false():
	done = false


func zero_reward():
	reward = 0.0


func _key():
	return "slide" if _quirk == "other_keys" and index % 2 else "move"


func _end(has_won):
	done = true
	_info = {"is_success": str(has_won) if _quirk == "text" else has_won}
	if _quirk == "riddle":
		_info["is_success"] = "maybe"
	_restart()


func _restart():
	_cell = randi() % CELLS
	_flag = randi() % CELLS
	_step = 0
	_is_fair = _quirk != "harder" or randf() > 0.1
