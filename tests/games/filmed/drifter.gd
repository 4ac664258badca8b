extends Node
## Moves on every physics frame and with every action, so a picture of any other moment shows.
## --dice=early draws its pace before a stock link seeds the game, and --dice=own never repeats.

const STEPS = 6

var needs_reset = false

var _dice = GdqnArguments.parse().get("dice")
var _pace = randf_range(7, 9) if _dice == "early" else 8.0
var _steps = 0
var _reward = 0.0
var _done = false
var _has_won = false

@onready var _body = get_parent()


func _physics_process(_delta):
	_body.position.x = 30 + fposmod(_body.position.x - 30 + _pace, 340)
	if _steps == STEPS:
		_has_won = _body.position.x > 200
		_reward = 1.0 if _has_won else -1.0
		_done = true
	if _done and _steps or needs_reset:
		reset()


func reset():
	needs_reset = false
	_steps = 0
	var place = RandomNumberGenerator.new().randf() if _dice == "own" else randf()
	_body.position.x = 30 + 340 * place


func get_obs():
	return {"obs": [_body.position.x / 400]}


func get_obs_space():
	return {"obs": {"size": [1], "space": "box"}}


func get_action_space():
	return {"hop": {"size": 2, "action_type": "discrete"}}


func set_action(action):
	_steps += 1
	_body.position.x += 20 + 20 * action["hop"]


func get_reward():
	return _reward


func zero_reward():
	_reward = 0.0


func get_done():
	return _done


func set_done_false():
	_done = false


func get_info():
	return {"is_success": _has_won} if _done else {}
