extends Node
## Prints each ending of the scene's policy players.


func _ready():
	for child in get_children():
		if child is GdqnPolicyPlayer:
			child.episode_ended.connect(_print_ending)


func _print_ending(agent, _reward, info):
	print("@@", agent.behavior_name, " ", info["outcome"])
