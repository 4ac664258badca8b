class_name BoardMaker
extends RefCounted
## Makes random boards that can always be crossed.
##
## It walks an unseen player across as it lays the rows. That player strolls and waits at random
## on each lawn; no tree is put in its way, and each lane's traffic is shifted so that some gap
## meets it. Its timing is never observable, so it gives an agent no hint.

var _level: Level
var _kinds: PackedStringArray
var _rng: RandomNumberGenerator
var _longest_wait: int
var _column: int
var _time: int


func _init(level: Level, rng: RandomNumberGenerator) -> void:
	_level = level
	_kinds = level.row_kinds()
	_rng = rng
	_longest_wait = level.max_steps - level.longest_way()
	if level.board_seed > 0:
		_longest_wait = level.max_steps - 2 * level.longest_way()


## The rows from the start to the goal, for a player who starts on any column.
func make() -> Array[Row]:
	_column = _rng.randi_range(0, _level.columns - 1)
	_time = _level.columns - 1 + _rng.randi_range(0, _longest_wait)
	var rows: Array[Row] = [Row.new()]
	for kind in _kinds:
		match kind:
			"grass":
				rows.append(_lawn(0.0))
			"trees":
				rows.append(_lawn(_level.tree_share))
			"left":
				rows.append(_lane(-1))
			"right":
				rows.append(_lane(1))
			"either":
				rows.append(_lane(_rng.randi_range(0, 1) * 2 - 1))
		_time += 1
	rows.append(Row.new())
	return rows


func _lawn(tree_share: float) -> Row:
	var row := Row.new()
	var exit := clampi(_column + _rng.randi_range(-1, 1), 0, _level.columns - 1)
	var in_clump := false
	for column in _level.columns + 1:
		var is_free := column == _column or column == exit or column == _level.columns
		var is_tree := not is_free and _rng.randf() < tree_share
		if is_tree != in_clump:
			row.edges.append(column - 0.5)
			in_clump = is_tree
	_time += absi(exit - _column)
	_column = exit
	return row


func _lane(direction: int) -> Row:
	var row := Row.new()
	var speed := snappedf(_rng.randf_range(_level.min_speed, _level.max_speed), _level.speed_step)
	row.velocity = direction * speed
	row.loop_length = _level.loop_length
	var edges := PackedFloat64Array()
	var start := 0.0
	while true:
		var lengths := (
			Level.TRUCK_LENGTHS if _rng.randf() < _level.truck_share else Level.CAR_LENGTHS
		)
		var end := start + snappedf(_rng.randf_range(lengths.x, lengths.y), Row.GRAIN)
		if end + _level.min_gap > row.loop_length:
			break
		edges.append(start)
		edges.append(end)
		start = end + snappedf(_rng.randf_range(_level.min_gap, _level.max_gap), Row.GRAIN)
	row.edges = edges
	# Meet the walker with a random point of a random gap, clear for its whole step.
	var gap := _rng.randi_range(1, edges.size() >> 1) * 2
	var gap_end := edges[gap] if gap < edges.size() else row.loop_length
	var margin := Level.PLAYER_RADIUS + speed / 2 + 0.01
	var meeting := _rng.randf_range(edges[gap - 1] + margin, gap_end - margin)
	row.phase = fposmod(_column - meeting - row.velocity * (_time + 0.5), row.loop_length)
	return row
