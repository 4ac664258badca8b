extends GdqnAIController
## One continuous axis, which should be set to the number that is shown.

const ACTION_REPEAT := 0

var _wanted := 0.0


func _ready():
	reset()


func get_obs():
	return {"obs": [_wanted]}


func get_action_space():
	return {"dial": {"size": 1, "action_type": "continuous"}}


func set_action(action):
	var error := absf(action["dial"][0] - _wanted)
	reward -= error
	end_episode("near" if error < 0.15 else "far", error < 0.15)


func reset():
	_wanted = randf_range(-1.0, 1.0)
