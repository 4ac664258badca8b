extends "../gdscript/case.gd"
## test_example_games.py runs these in a project that has the examples.

const Board := preload("res://examples/connect_four/board.gd")
const Opponent := preload("res://examples/connect_four/opponent.gd")
const Minimax := preload("res://examples/connect_four/minimax.gd")


func test_the_platformers_agent_reaches_the_flag() -> void:
	for scene: String in ["platformer", "goal_only"]:
		var game := _start("platformer/" + scene)
		for _episode in 3:
			var ending := await _ending(game)
			check_equal(ending["outcome"], "flag")
			check_near(ending["reward"], 1.0 if scene == "goal_only" else 3.55, 0.1)
		game.free()


func test_each_start_of_the_platformer_is_on_safe_ground() -> void:
	var game := _start("platformer/goal_only")
	game.get_node("PolicyPlayer").stop()
	var agent := game.get_node("Player/Agent")
	var player: CharacterBody2D = game.get_node("Player")
	var places := []
	for tenth in 11:
		agent.start = tenth / 10.0
		agent.restart_episode()
		await _frames(150 if tenth in [6, 7] else 10)  # Beside the saw, for a whole swing.
		check(player.is_on_floor() and not agent.done, "At %s" % agent.start)
		places.append(player.position.x)
	check_near(places[0], 130, 60)
	check_near(places[5], 1315, 20)
	check_near(places[10], 2600, 20)


func test_a_person_takes_over_the_platformer_and_hands_it_back() -> void:
	var game := _start("platformer/platformer")
	var player: Node2D = game.get_node("Player")
	await _frames(2)
	await _tap(KEY_TAB)
	var start := player.position.x
	await _frames(20)
	check_near(player.position.x, start, 0.01)
	Input.action_press(&"ui_right")
	for _fall in 2:  # Into the first gap, since nobody jumps.
		await player.hurt
		check(player.position.x < 200, "The game restarts.")
	Input.action_release(&"ui_right")
	await _tap(KEY_TAB)
	check_equal((await _ending(game))["outcome"], "flag")


func test_connect_four_finds_lines_and_the_script_wins_before_it_blocks() -> void:
	var board := Board.new()
	add_child(board)
	# Each game: the moves from Red on, the script's answer, and the length of the line it makes.
	var games := {
		"blocks a column": [[0, 1, 0, 1, 0], 0, 0],
		"wins and does not block": [[0, 1, 0, 1, 0, 1, 6], 1, 4],
		"fills a gap in a row": [[0, 0, 1, 1, 3, 3, 4, 6], 2, 5],
		"rises": [[0, 1, 1, 2, 2, 3, 2, 3, 3, 6], 3, 4],
		"falls": [[6, 5, 5, 4, 4, 3, 4, 3, 3, 0], 3, 4],
	}
	for title: String in games:
		board.restart(board.RED)
		games[title][0].map(board.drop)
		check_equal(Opponent.choose_column(board), games[title][1], title)
		board.drop(games[title][1])
		check_equal(board.winning_cells.size(), games[title][2], title)


func test_minimax_wins_blocks_and_gives_no_win_away() -> void:
	var board := Board.new()
	add_child(board)
	# Each game: the moves from Red on, and the columns that are right.
	var games := {
		"opens at no edge, which is on the fewest lines": [[], [1, 2, 3, 4, 5]],
		"blocks": [[0, 1, 0, 1, 0], [0]],
		"wins and does not block": [[0, 1, 0, 1, 0, 1, 6], [1]],
		"does not play beneath Red's winning cell": [[1, 0, 0, 2, 1, 6, 2], [0, 1, 2, 4, 5, 6]],
	}
	for title: String in games:
		board.restart(board.RED)
		games[title][0].map(board.drop)
		check(Minimax.new().choose_column(board) in games[title][1], title)
		if games[title][0]:
			check(Minimax.new(false).choose_column(board) in games[title][1], title)


func test_a_full_column_is_masked_and_each_side_sees_its_own_discs_first() -> void:
	var game := _start("connect_four/self_play")
	game.get_node("PolicyPlayer").stop()
	var board := game.get_node("Board")
	board.restart(board.RED)
	[2, 2, 2, 2, 2, 2].map(board.drop)
	var red := game.get_node("Sides/Red")
	check_equal(red.get_action_mask()["column"], [true, true, false, true, true, true, true])
	var mine: int = red.get_obs_names().find("discs.mine_3_1")
	var theirs: int = red.get_obs_names().find("discs.theirs_3_1")
	var seen_by_yellow: PackedFloat32Array = game.get_node("Sides/Yellow").get_obs()["obs"]
	check_equal([red.get_obs()["obs"][mine], red.get_obs()["obs"][theirs]], [1.0, 0.0])
	check_equal([seen_by_yellow[mine], seen_by_yellow[theirs]], [0.0, 1.0])


func test_the_connect_four_agent_beats_the_script_and_less_often_at_lower_difficulties() -> void:
	var game := _start("connect_four/connect_four")
	var player: GdqnPolicyPlayer = game.get_node("PolicyPlayer")
	player.seconds_per_turn = 0.01
	player.show_overlay = false
	for timer: String in ["Thinking", "ShowingResult"]:
		game.get_node(timer).wait_time = 0.01
	var wins := []
	for difficulty: float in [0.0, 0.5, 1.0]:
		player.difficulty = difficulty
		wins.append(0)
		for _game in 100:
			wins[-1] += int((await _ending(game))["is_success"])
	check(wins[2] >= 65, "It won %d of 100." % wins[2])
	check(wins[0] + 10 < wins[1] and wins[1] + 10 < wins[2], str(wins))


func test_a_person_plays_yellow() -> void:
	var game := _start("connect_four/connect_four")
	var board := game.get_node("Board")
	await _tap(KEY_TAB)
	board.restart(board.YELLOW)
	await _frames(60)
	check_equal(board.last_cell, -1, "The script waits.")
	game.get_node("PolicyPlayer").stop()
	await _tap(KEY_RIGHT)
	await _tap(KEY_SPACE)
	check_equal([board.last_cell, board.cells[4]], [4, board.YELLOW])
	board.restart(board.YELLOW)
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = game.get_node("View").position + Vector2(-170, 0)
	get_viewport().push_input(click, true)
	check_equal(board.last_cell, 1)


func test_in_tag_the_runner_lasts_longer_than_a_person_who_stands_still() -> void:
	var game := _start("tag/tag")
	var frames := []
	for _player: String in ["agent", "person"]:
		var start := Engine.get_physics_frames()
		var tags := 0
		for _round in 5:
			tags += int((await _ending(game, "HunterPolicy"))["is_success"])
		frames.append(Engine.get_physics_frames() - start)
		check(tags >= 4 or frames.size() == 1, "The hunter tags a runner who stands still.")
		await _tap(KEY_TAB)
	check(frames[0] > 1.5 * frames[1], str(frames))


func test_the_overlay_draws_the_sensors_of_the_agent_that_it_follows() -> void:
	var game := _start("tag/tag")
	await _frames(2)
	check(game.get_node("Hunter/Agent/Rays").is_drawn)
	check(not game.get_node("Runner/Agent/Rays").is_drawn)
	game.get_node("HunterPolicy").show_overlay = false
	await _frames(9)
	check(not game.get_node("Hunter/Agent/Rays").is_drawn)


func _start(scene: String) -> Node:
	seed(1)
	var game: Node = load("res://examples/%s.tscn" % scene).instantiate()
	add_child(game)
	return game


func _ending(game: Node, player := "PolicyPlayer") -> Dictionary:
	var ended: Array = await game.get_node(player).episode_ended
	await get_tree().process_frame  # The player may not be freed while it emits.
	return ended[2].merged({"reward": ended[1]})


func _tap(key: Key) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = key
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await _frames(1)


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame
