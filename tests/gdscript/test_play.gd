extends "case.gd"
## The windowed game, driven by key presses and a clock of the test's own.

var _play: Node


func _start(level := "highway") -> void:
	_play = load("res://game/play/play.tscn").instantiate()
	_play.defaults = {"level": level, "policy": "", "seed": 1}
	add_child(_play)
	_play.set_process(false)


func _run(seconds: float) -> void:
	for _frame in roundi(seconds * 10):
		_play._process(0.1)


func _press(key: Key) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = true
	get_viewport().push_input(event)


func test_every_level_is_crossed_by_its_agent() -> void:
	_start(LevelLoader.names()[0])
	for level in LevelLoader.names():
		check_equal(_play.crosser.level.resource_name, level)
		_play.endings.clear()
		while _play.endings.size() < 5:
			_run(1.0)
		check(_play.endings.any(func(info: Dictionary) -> bool: return info["is_success"]), level)
		_press(KEY_N)


func test_pause_and_single_step() -> void:
	_start()
	_press(KEY_SPACE)
	_run(2.0)
	check_equal(_play.crosser.arena.steps, 0)
	_press(KEY_ENTER)
	_run(2.0)
	check_equal(_play.crosser.arena.steps, 1)
	_press(KEY_SPACE)
	_run(0.5)
	check_equal(_play.crosser.arena.steps, 3)


func test_speed_doubles_the_steps_in_a_second() -> void:
	_start("rush_hour")
	_press(KEY_EQUAL)
	_run(1.0)
	# 2 s of play: the opening's 0.35 s, then 0.3 s a step.
	check_equal(_play.crosser.arena.steps, 6)


func test_a_person_takes_over_and_is_still_advised() -> void:
	_start()
	_press(KEY_H)
	_run(2.0)
	var arena: Arena = _play.crosser.arena
	check_equal(arena.steps, 0, "The traffic waits for the first hop.")
	var start := arena.cell
	_press(KEY_A if start.x > 0 else KEY_RIGHT)
	_run(1.0)
	check_equal(arena.cell, start + (Vector2i.LEFT if start.x > 0 else Vector2i.RIGHT))
	check_equal(arena.steps, 4, "With no key pressed, the player waits.")
	check_equal(_play.overlay.shown_actions().size(), 5)
	_press(KEY_O)
	check(not _play.overlay.visible)


func test_crashes_and_timeouts_are_shown_and_counted() -> void:
	_start()
	_press(KEY_DOWN)
	while _play.endings.is_empty():
		_run(1.0)
	while _play.endings.size() < 4:
		_press(KEY_UP)
		_run(0.1)
	check_equal(_play.endings[0]["outcome"], "timeout")
	check(_play.endings.any(func(info: Dictionary) -> bool: return info["outcome"] == "crash"))


func test_vehicles_are_drawn_where_the_rules_have_them() -> void:
	var arena := Arena.new(LevelLoader.new("rush_hour").level)
	arena.rng.seed = 1
	arena.reset()
	var board := BoardView.new(arena.level.columns, arena.rows)
	add_child(board)
	for time: float in [0.0, 7.5, 213.2]:
		board.show_time(time)
		for y in arena.rows.size():
			var row := arena.rows[y]
			for x in arena.level.columns if row.is_lane() else 0:
				var is_covered := row.edges.bsearch(row.to_frame(x, time)) % 2 == 1
				var is_drawn := board.get_child(y).get_children().any(_covers.bind(x))
				check_equal(is_drawn, is_covered, "Row %d, column %d." % [y, x])


func _covers(vehicle: MeshInstance3D, x: int) -> bool:
	var length := snappedf(vehicle.get_aabb().size.x, VehicleMeshes.LENGTH_STEP) * vehicle.scale.x
	return absf(vehicle.global_position.x - x) < length / 2
