extends GdqnAIController
## Twelve joints, each of which must be set to the -1, 0 or 1 that is shown. It is 531,441 actions.

const ACTION_REPEAT := 0
const JOINTS := 12

var _wanted := []


func _ready():
	reset()


func get_obs():
	return {"obs": _wanted}


func get_action_space():
	return {"joints": {"size": JOINTS, "action_type": "continuous"}}


func set_action(action):
	var right := 0
	for joint in JOINTS:
		right += int(action["joints"][joint] == _wanted[joint])
	reward += float(right) / JOINTS
	end_episode("posed" if right == JOINTS else "bent", right == JOINTS)


func reset():
	_wanted = range(JOINTS).map(func(_joint): return randi() % 3 - 1.0)
