extends GdqnAIController
## Needs masks, branches and memory at once. A digit is shown at the first of three steps, and must
## be dialled at the last, with every lever set as shown. A jammed key stops the trainer with a NaN.
## Under a policy player, it prints every decision.

const ACTION_REPEAT := 2

var _arguments := GdqnArguments.parse()
var _digit := 0
var _jammed := 0
var _step := 0
var _levers := []


func _ready():
	reset()


func get_obs():
	return {"digit": [_digit + 1 if _step == 0 else 0], "levers": _levers}


func get_action_space():
	return {
		"levers": {"size": _levers.size(), "action_type": "continuous"},
		"dial": {"size": 4, "action_type": "discrete"},
		"knock": {"size": 1, "action_type": "discrete"},
	}


func get_action_mask():
	return {"dial": range(4).map(func(key): return key != _jammed)}


func set_action(action):
	if _arguments.has("policy"):
		var seen = {"obs": get_obs(), "mask": get_action_mask(), "action": action, "step": _step}
		print("@@decision ", JSON.stringify(seen))
	if action["dial"] == _jammed:
		reward = NAN
	for lever in _levers.size():
		reward += 0.1 * float(action["levers"][lever] == _levers[lever])
	_step += 1
	if _step < 3:
		_shuffle()
		return
	reward += float(action["dial"] == _digit)
	end_episode("open" if action["dial"] == _digit else "shut", action["dial"] == _digit)


func reset():
	_digit = randi() % 4
	_step = 0
	_shuffle()


func _shuffle():
	_jammed = (_digit + 1 + randi() % 3) % 4 if _step == 2 else randi() % 4
	_levers = range(int(_arguments.get("levers", 1))).map(func(_lever): return randi() % 3 - 1.0)
