extends Node
## Two players take turns to remove one to three stones, and whoever takes the last one wins.
## Taking more than there are, or moving out of turn, stops the trainer with a NaN.

const ACTION_REPEAT := 0

var stones := 0
var turn := 0


class Player:
	extends GdqnAIController

	func needs_decision():
		return get_parent().turn == get_index()

	func get_obs():
		return {"stones": get_parent().stones}

	func get_obs_space():
		return {"stones": {"size": 12, "space": "discrete"}}

	func get_action_space():
		return {"take": {"size": 3, "action_type": "discrete", "names": ["one", "two", "three"]}}

	func get_action_mask():
		var stones = get_parent().stones if not GdqnArguments.parse().has("stuck") else 0
		return {"take": [stones >= 1, stones >= 2, stones >= 3]}

	func set_action(action):
		get_parent().take(self, action["take"] + 1)

	func reset():
		get_parent().deal()


func _ready():
	add_child(Player.new())
	add_child(Player.new())
	deal()


func deal():
	stones = randi_range(1, 11)
	turn = randi() % 2


func take(player, count):
	if count > stones or player.get_index() != turn:
		player.reward = NAN
	stones -= count
	turn = 1 - turn
	if stones > 0:
		return
	for each in get_children():
		each.reward += 1.0 if each == player else -1.0
		each.end_episode("won" if each == player else "lost", each == player)
