extends "case.gd"

const LEVELS = ["classic", "highway", "rush_hour", "tiny"]


## A lawn with a tree on column 1, then a lane whose one car spans 0 to 1.5 at time 0.
func _arena(velocity):
	var level = Level.new()
	level.rows = "trees right"
	var arena = Arena.new(level)
	var lawn = Row.new()
	lawn.edges = PackedFloat64Array([0.5, 1.5])
	var lane = Row.new()
	lane.velocity = velocity
	lane.loop_length = 24.0
	lane.edges = PackedFloat64Array([0.0, 1.5])
	arena.rows.assign([Row.new(), lawn, lane, Row.new()])
	return arena


func test_each_action_moves_as_named():
	var expected = [Vector2i(3, 1), Vector2i(5, 1), Vector2i(4, 2), Vector2i(4, 0), Vector2i(4, 1)]
	for action in 5:
		var arena = _arena(0.5)
		arena.cell = Vector2i(4, 1)
		check_near(arena.step(action), -0.01 + 0.1 * (expected[action].y - 1))
		check_equal(arena.cell, expected[action])


func test_trees_and_edges_block():
	var arena = _arena(0.5)
	for attempt in [[1, Arena.Action.UP], [0, Arena.Action.LEFT], [8, Arena.Action.RIGHT], [3, 3]]:
		arena.cell = Vector2i(attempt[0], 0)
		check_near(arena.step(attempt[1]), -0.01)
		check_equal(arena.cell, Vector2i(attempt[0], 0))


func test_the_three_endings():
	var arena = _arena(0.5)
	arena.cell = Vector2i(2, 1)
	check_near(arena.step(Arena.Action.UP), -0.91, 1e-6, "the car's nose reaches 2.0, past 1.7")
	check_equal(arena.outcome, Arena.Outcome.CRASH)
	arena = _arena(0.5)
	arena.cell = Vector2i(3, 1)
	arena.step(Arena.Action.UP)
	check_near(arena.step(Arena.Action.UP), 1.09)
	check_equal(arena.outcome, Arena.Outcome.GOAL)
	arena = _arena(0.5)
	for step in 100:
		check_equal(arena.outcome, Arena.Outcome.NONE)
		arena.step(Arena.Action.WAIT)
	check_equal(arena.outcome, Arena.Outcome.TIMEOUT)


func test_a_fast_car_cannot_jump_over_the_player():
	var lane = _arena(6.0).rows[2]
	check_equal(range(9).filter(lane.runs_over.bind(0)), [0, 1, 2, 3, 4, 5, 6, 7])


func test_the_sweep_matches_small_time_steps():
	var arena = Arena.new(LevelLoader.new("rush_hour").level)
	arena.rng.seed = 1
	arena.reset()
	for row in arena.rows.filter(func(each): return each.is_lane()):
		for time in 40:
			var touched = false
			for moment in 21:
				for side in [-Level.PLAYER_RADIUS, Level.PLAYER_RADIUS]:
					var point = row.to_frame(4 + side, time + moment / 20.0)
					touched = touched or row.edges.bsearch(point) % 2 == 1
			check_equal(row.runs_over(4, time), touched)


func test_every_board_can_be_crossed():
	for level_name in LEVELS:
		var arena = Arena.new(LevelLoader.new(level_name).level)
		arena.rng.seed = 2
		for board in 100:
			arena.reset()
			check(_can_cross(arena, range(5)), "%s board %d" % [level_name, board])


func test_the_tightest_allowed_level_can_be_crossed():
	var level = Level.new()
	level.columns = 2
	level.rows = "left right trees either either either"
	level.tree_share = 1.0
	level.max_speed = 2.0
	level.min_gap = 2.66
	level.max_gap = 2.66
	level.max_steps = level.longest_way()
	check_equal(level.problem(), "")
	var arena = Arena.new(level)
	arena.rng.seed = 3
	for board in 300:
		arena.reset()
		check(_can_cross(arena, range(5)), "board %d" % board)


func test_rush_hour_needs_side_steps():
	var arena = Arena.new(LevelLoader.new("rush_hour").level)
	arena.rng.seed = 4
	var crossed = 0
	for board in 60:
		arena.reset()
		crossed += int(_can_cross(arena, [Arena.Action.UP, Arena.Action.WAIT]))
	check(crossed < 30, "%d of 60 crossed with only up and wait" % crossed)


func test_a_faulty_level_names_its_key():
	for change in [["min_gap", 1.0], ["columns", 0], ["rows", "river"], ["max_steps", 3]]:
		var level = Level.new()
		level.set(change[0], change[1])
		check(level.problem().begins_with(change[0]), level.problem())


## A breadth-first search through the rules themselves.
func _can_cross(arena, actions):
	var cells = {arena.cell: true}
	var start = arena.time
	for step in arena.level.max_steps:
		var next = {}
		for cell in cells:
			for action in actions:
				arena.cell = cell
				arena.time = start + step
				arena.steps = step
				arena.outcome = Arena.Outcome.NONE
				arena.step(action)
				if arena.outcome == Arena.Outcome.GOAL:
					return true
				if arena.outcome == Arena.Outcome.NONE:
					next[arena.cell] = true
		cells = next
	return false
