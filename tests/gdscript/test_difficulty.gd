extends "case.gd"

const DRAWS := 4000


func test_chances_fall_with_the_gap_and_an_illegal_action_has_none() -> void:
	# The usual gap is 2, so the temperature is 0.75 * 0.5 * 2, and the weights are e^(-gap / 0.75).
	var picks := _picks([-INF, 2, 3, 0], 0.5)
	var shares := range(4).map(func(index: int) -> float: return picks.count(index) / float(DRAWS))
	check_equal(shares[0], 0.0)
	check_near(shares[1], 0.206, 0.02)
	check_near(shares[2], 0.780, 0.02)
	check_near(shares[3], 0.014, 0.007)


func test_a_seed_gives_the_same_picks_in_any_units() -> void:
	check_equal(_picks([2, 3, 0], 0.2), _picks([-2048, -1024, -4096], 0.2))


func test_the_top_level_takes_the_best_and_draws_nothing() -> void:
	check_equal(_picks([2, 3, 3], 1.0).count(1), DRAWS)
	var next := randi()
	seed(1)
	check_equal(next, randi())


func _picks(values: PackedFloat32Array, level: float) -> Array:
	seed(1)
	var difficulty := GdqnDifficulty.new()
	difficulty.level = level
	return range(DRAWS).map(func(_draw: int) -> int: return difficulty.pick(values))
