extends Node
## Hatches a chick now and then, and has none at first. Each must pick the side that it is shown,
## twice, and is then freed.

const ACTION_REPEAT := 3


class Chick:
	extends GdqnAIController

	var _side := randi() % 2
	var _picks := 0
	var _right := 0

	func get_obs():
		return {"obs": [_side]}

	func get_action_space():
		return {"pick": {"size": 2, "action_type": "discrete"}}

	func set_action(action):
		_right += int(action["pick"] == _side)
		_side = randi() % 2
		_picks += 1
		if _picks == 2:
			reward += _right
			end_episode("fledged" if _right == 2 else "fell", _right == 2)
			queue_free()


func _physics_process(_delta):
	if randf() < 0.3:
		add_child(Chick.new())
