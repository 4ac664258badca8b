extends Node
## Someone else's game, for tests. --link=gdqn, stock or old picks how it talks to the trainer;
## --kind picks its spaces, and --fault how it goes wrong.


func _ready():
	var arguments = GdqnArguments.parse()
	if arguments.get("fault") == "exit":
		printerr("the probe lost its keys")
		get_tree().quit(3)
		return
	if arguments.get("fault") == "no_link" or not arguments.has("port"):
		return
	for index in int(arguments.get("agents", 4)):
		var agent = preload("res://guesser.gd").new()
		agent.arguments = arguments
		agent.index = index
		add_child(agent)
	if arguments.get("link") == "gdqn":
		add_child(GdqnTrainerLink.new())
	else:
		add_child(preload("res://json_link.gd").new())
