extends GdqnAIController
## A combination lock. Each digit is one of three, a wrong one ends the episode, and only the last
## pays. Random play opens it once in 500,000 episodes. --ray adds an input before the others.

const ACTION_REPEAT := 1
const PARAMETERS := {"start": 0}
const CODE := [2, 0, 1, 1, 0, 2, 2, 1, 0, 0, 1, 2]

var _has_ray := GdqnArguments.parse().has("ray")
var _position := 0


func get_obs():
	var seen := {"obs": range(CODE.size() + 1).map(func(place): return float(place == _position))}
	return seen.merged({"a_ray": [randf()]}) if _has_ray else seen


func get_action_space():
	return {"digit": {"size": 3, "action_type": "discrete"}}


func set_action(action):
	if action["digit"] != CODE[_position]:
		end_episode("wrong", false)
		return
	_position += 1
	if _position == CODE.size():
		reward += 1.0
		end_episode("open", true)


func reset():
	_position = get_parameter("start")
