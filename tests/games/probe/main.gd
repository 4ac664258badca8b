extends Node
## Someone else's game, for tests. --link=gdqn, stock or old picks how it talks to the trainer;
## --agent picks its agents' script, --kind their spaces, and --fault how it goes wrong.


func _ready():
	var arguments = GdqnArguments.parse()
	if arguments.get("fault") == "exit":
		printerr("the probe lost its keys")
		get_tree().quit(3)
		return
	if arguments.get("fault") == "noisy":
		push_error("the save file is missing")
		for line in 100:
			print("loading ", line)
		return
	if (
		arguments.get("fault") == "no_link"
		or not (arguments.has("port") or arguments.has("policy"))
	):
		return
	for index in int(arguments.get("agents", 4)):
		var agent = load("res://%s.gd" % arguments.get("agent", "guesser")).new()
		agent.arguments = arguments
		agent.index = index
		add_child(agent)
	if arguments.has("policy"):
		var player = GdqnPolicyPlayer.new()
		player.policy_file = arguments["policy"]
		player.episode_ended.connect(func(_agent, total, _info): print("@@earned ", total))
		add_child(player)
	elif arguments.get("link") == "gdqn":
		add_child(GdqnTrainerLink.new())
	else:
		add_child(preload("res://json_link.gd").new())
