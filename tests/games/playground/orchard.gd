extends GdqnAIController
## A walk of three paces to a gate, which pays 1. Picking an apple pays 0.2, and they never run out.
## In every other episode the agent is hungry, which it can see. Time runs out after 30 steps.

const ACTION_REPEAT := 0

var _paces := 0
var _steps := 0
var _is_hungry := false


func get_obs():
	return {"obs": [_paces, _is_hungry]}


func get_action_space():
	return {"act": {"size": 2, "action_type": "discrete", "names": ["walk", "pick"]}}


func set_action(action):
	_steps += 1
	if action["act"] == 1:
		add_reward(0.2, "apples")
	else:
		_paces += 1
	if _paces == 3:
		add_reward(1.0, "gate")
		end_episode("gate", true)
	elif _steps == 30:
		end_episode("timeout", false, true)


func reset():
	_paces = 0
	_steps = 0
	_is_hungry = not _is_hungry
