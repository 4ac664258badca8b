extends "case.gd"


func _named(sensor, cell, time):
	var values = sensor.observe(cell, time)
	var named = {}
	for index in values.size():
		named[RowSensor.names()[index]] = values[index]
	return named


func _room(observed):
	return RowSensor.SOFTNESS * observed / (1.0 - absf(observed))


func test_hand_worked_rays():
	var level = Level.new()
	level.rows = "right trees"
	var arena = Arena.new(level)
	var lane = Row.new()
	lane.velocity = 0.5
	lane.loop_length = 24.0
	lane.edges = PackedFloat64Array([0.0, 1.5, 6.0, 7.5])
	var lawn = Row.new()
	lawn.edges = PackedFloat64Array([2.5, 4.5])
	arena.rows.assign([Row.new(), lane, lawn, Row.new()])
	var seen = _named(RowSensor.new(arena), Vector2i(4, 0), 0)
	check_equal(seen.size(), RowSensor.names().size())
	# The rays start at 4 - 0.5 / 2, and the player with the sweep needs 0.3 + 0.25.
	check_near(_room(seen["ahead_1.room_left"]), 3.75 - 1.5 - 0.55, 1e-4)
	check_near(_room(seen["ahead_1.room_right"]), 6.0 - 3.75 - 0.55, 1e-4)
	check_equal([seen["ahead_1.velocity"], seen["ahead_1.danger"]], [0.5, 0.0])
	# From inside the trees, 1.5 and 0.5 from their ends.
	check_near(_room(seen["ahead_2.room_left"]), -1.5 - 0.3, 1e-4)
	check_near(_room(seen["ahead_2.room_right"]), -0.5 - 0.3, 1e-4)
	check_equal([seen["ahead_2.is_lane"], seen["column"], seen["row"]], [0.0, 0.0, -1.0])


func test_physics_rays_agree_with_the_rules():
	var rng = RandomNumberGenerator.new()
	rng.seed = 5
	for level_name in ["highway", "rush_hour", "tiny"]:
		var arena = Arena.new(LevelLoader.new(level_name).level)
		arena.rng.seed = 6
		var sensor = RowSensor.new(arena)
		for trial in 600:
			if trial % 10 == 0:
				arena.reset()
			var x = rng.randi_range(0, arena.level.columns - 1)
			var y = rng.randi_range(1, arena.rows.size() - 3)
			var time = rng.randi_range(0, 200)
			var seen = _named(sensor, Vector2i(x, y), time)
			var expected = {
				"behind": arena.rows[y - 1].runs_over(x, time),
				"here": arena.rows[y].runs_over(x, time),
				"left": arena.rows[y].runs_over(maxi(x - 1, 0), time),
				"right": arena.rows[y].runs_over(mini(x + 1, arena.level.columns - 1), time),
				"ahead_1": arena.rows[y + 1].runs_over(x, time),
				"ahead_2": arena.rows[y + 2].runs_over(x, time + 1),
			}
			for key in expected:
				check_equal(seen[key + ".danger"] == 1.0, expected[key], level_name + " " + key)


func test_reused_hits_equal_fresh_rays():
	var arena = Arena.new(LevelLoader.new("rush_hour").level)
	arena.rng.seed = 7
	arena.reset()
	var sensor = RowSensor.new(arena)
	for time in 400:
		var cell = Vector2i(time / 7 % 11, time / 29)
		check_equal(sensor.observe(cell, time), RowSensor.new(arena).observe(cell, time))
