extends GdqnAIController
## One of the agents of roles.gd. A guest only looks on.

var _decisions := 0

@onready var _game := get_parent()


func get_obs():
	if behavior_name == "caller":
		return {"colour": [_game.colour == 0, _game.colour == 1]}
	return {"word": [_game.get("word") if behavior_name == "sorter" else 0], "turn": [_decisions]}


func get_action_space():
	var key = "call" if behavior_name == "caller" else "sort"
	return {key: {"size": 3 if key == "call" else 2, "action_type": "discrete"}}


func set_action(action):
	if behavior_name == "caller":
		_game.word = action["call"]
		return
	_decisions += 1
	if _decisions < 3:
		return
	var is_right: bool = action["sort"] == _game.colour
	for agent in _game.get_children().slice(0, 2) if behavior_name == "sorter" else [self]:
		agent.reward += float(is_right)
		agent.end_episode("right" if is_right else "wrong", is_right)


func reset():
	_decisions = 0
	if behavior_name == "caller":
		_game.colour = randi() % 2
