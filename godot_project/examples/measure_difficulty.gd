extends SceneTree
## Prints how often a scene's agent succeeds at each difficulty of its node "PolicyPlayer".
##
## godot --headless --fixed-fps 60 --script examples/measure_difficulty.gd -- SCENE EPISODES

const LEVELS: Array[float] = [0.0, 0.25, 0.5, 0.75, 1.0]
const SEEDS: Array[int] = [1, 2, 3]


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	for level in LEVELS:
		var rates := PackedStringArray()
		for run_seed in SEEDS:
			seed(run_seed)
			var rate := await _success_rate(load(arguments[0]), level, int(arguments[1]))
			rates.append("%.1f%%" % (100 * rate))
		print("Difficulty %.2f: %s" % [level, ", ".join(rates)])
	quit()


func _success_rate(scene: PackedScene, level: float, episodes: int) -> float:
	var game := scene.instantiate()
	var player: GdqnPolicyPlayer = game.get_node("PolicyPlayer")
	player.difficulty = level
	player.show_overlay = false
	# Nobody watches, so a turn-based game need not wait.
	player.seconds_per_turn = 0.01
	for timer: Timer in game.find_children("*", "Timer", false):
		timer.wait_time = 0.01
	root.add_child(game)
	var successes := 0
	for _episode in episodes:
		var ending: Array = await player.episode_ended
		successes += int(ending[2]["is_success"])
	await process_frame  # The player may not be freed while it emits.
	game.free()
	return float(successes) / episodes
