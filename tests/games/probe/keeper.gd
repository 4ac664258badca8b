extends "walker.gd"
## A stock agent whose episodes all last six steps, and which says nothing of how they end.
##
## With --quirk=limit, it earns 1 a step for answering a cue, and the ending is only a time limit.
## With --quirk=recall, it earns 1 at the last step for naming the cue that it saw at the first.


func get_obs():
	var is_shown = _quirk == "limit" or _step == 0
	var cue = [0, 0, 0]
	cue[_flag % 3] = int(is_shown)
	return {"obs": cue}


func set_action(action):
	_step += 1
	if _quirk == "limit" or _step == 6:
		reward += 1.0 if action["move"] == _flag % 3 else 0.0
	if _quirk == "limit":
		_flag = randi()
	if _step == 6:
		done = true
		_restart()
