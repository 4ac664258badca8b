extends Node
## Runners with faults planted in them. --kinds=A,B names the kinds, and each is a behaviour.

const Runner := preload("res://runner.gd")


func _ready():
	var arguments := GdqnArguments.parse()
	for kind in arguments.get("kinds", "sound").split(","):
		for index in int(arguments.get("agents", 4)):
			var runner := Runner.new()
			runner.behavior_name = kind
			runner.lane = 1000 * get_child_count()
			add_child(runner)
