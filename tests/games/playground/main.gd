extends Node
## Small games that use gdqn's addon, for tests. --game picks one, and --agents how many copies.
##
## With --policy=FILE[,FILE] a policy player plays it and prints each ending. --frozen=FILE adds
## one that plays on in training.

var _arguments := GdqnArguments.parse()


func _ready():
	if not _arguments.has("game"):
		return
	var script = load("res://%s.gd" % _arguments["game"])
	for index in int(_arguments.get("agents", 1)):
		var copy = script.new()
		copy.set_meta("index", index)
		add_child(copy)
	var link := GdqnTrainerLink.new()
	link.listen_in_editor = false
	link.action_repeat = script.ACTION_REPEAT
	link.parameters.merge(script.get_script_constant_map().get("PARAMETERS", {}))
	link.trainer_arrived.connect(func(settings): print("@@level ", settings.get("level")))
	if _arguments.has("preview"):
		var scene := PackedScene.new()
		var sample = script.late_agent()
		scene.pack(sample)
		sample.free()
		link.spawned_scenes.append(scene)
	add_child(link)
	for file in _arguments.get("policy", "").split(",", false):
		_add_player(file, false)
	if _arguments.has("frozen"):
		_add_player(_arguments["frozen"], true)


func _add_player(file, plays_in_training):
	var player := GdqnPolicyPlayer.new()
	player.policy_file = file
	player.plays_in_training = plays_in_training
	player.seconds_per_turn = 0.02
	player.show_overlay = true
	if not plays_in_training:
		player.episode_ended.connect(_print_ending)
	add_child(player)


func _print_ending(agent, total_reward, info):
	var role = agent.behavior_name if agent else ""
	print("@@ending ", JSON.stringify(info.merged({"reward": total_reward, "role": role})))
