extends "walker.gd"
## A walker that is set up for Godot RL Agents' expert demos. Its "person" heads for the flag.

var _wanted = 1


func set_action(action = null):
	if action == null:
		_wanted = 1 + signi(_flag - _cell)
	else:
		super(action)


func get_action():
	return [_wanted]
