class_name RowSensor
extends RefCounted
## What the agent observes: two physics rays along each nearby row, and its own position.
##
## In a lane, the rays lead the traffic: they start at the point that will be beside the player
## halfway through the step in which it could first be there. Each reports the room left over
## once the player and the step's sweep are taken off, so a negative value means a collision.

## The first and last rows that are sensed, counted from the player's.
const NEAREST := -1
const FARTHEST := 4
## The number of values: the player's own, then each row's.
const SIZE := 4 + 5 * (FARTHEST - NEAREST + 1)
const ROW_NAMES: PackedStringArray = ["behind", "here", "ahead_1", "ahead_2", "ahead_3", "ahead_4"]
const OWN_PARTS: PackedStringArray = ["column", "row", "left.danger", "right.danger"]
const ROW_PARTS: PackedStringArray = ["room_left", "room_right", "is_lane", "velocity", "danger"]
const REACH := 5.0
## Room r is observed as r / (|r| + SOFTNESS), which is finest where a hop is a close call.
const SOFTNESS := 1.5

var _arena: Arena
var _space := RowSpace.shared()
var _rays := GdqnRaySensor.new(_space.direct_state(), REACH)
## The board that the arrays below describe, each with an entry per row. This is the game's
## hottest code, and packed arrays are read several times faster than a Row's fields.
var _rows: Array[Row] = []
var _velocities := PackedFloat64Array()
var _phases := PackedFloat64Array()
## Where each row's two rays last hit, in the row's frame. It is infinite after a miss.
var _left_hits := PackedFloat64Array()
var _right_hits := PackedFloat64Array()
## The range of origins from which they would hit the same. Nothing moves in a row's frame, so
## the rays are cast again only when their origin leaves it.
var _lowest_origins := PackedFloat64Array()
var _highest_origins := PackedFloat64Array()
## -1 if those rays started inside an obstacle, else 1.
var _signs := PackedFloat64Array()


func _init(arena: Arena) -> void:
	_arena = arena


static func names() -> PackedStringArray:
	var result := OWN_PARTS.duplicate()
	for row_name in ROW_NAMES:
		for part in ROW_PARTS:
			result.append("%s.%s" % [row_name, part])
	return result


## What a player on [param cell] observes at [param time].
func observe(cell: Vector2i, time: int) -> PackedFloat32Array:
	if not is_same(_rows, _arena.rows):
		_take_board()
	var level := _arena.level
	var loop_length: float = level.loop_length
	var last_row := _rows.size() - 1
	var last_column := level.columns - 1
	var values := PackedFloat32Array()
	values.resize(SIZE)
	values[0] = (2.0 * cell.x + 1.0) / (last_column + 1) - 1.0
	values[1] = 2.0 * cell.y / last_row - 1.0
	var index := 4
	for offset in range(NEAREST, FARTHEST + 1):
		var y := clampi(cell.y + offset, 0, last_row)
		var velocity := _velocities[y]
		# This is Row.to_frame and _lengths, without the cost of two calls a row.
		var x: float = cell.x
		if velocity != 0.0:
			x = fposmod(x - _phases[y] - velocity * (time + maxi(offset, 1) - 0.5), loop_length)
		if x < _lowest_origins[y] or x > _highest_origins[y]:
			_cast(y, x)
		var lengths := Vector2(x - _left_hits[y], _right_hits[y] - x).minf(REACH) * _signs[y]
		var needed := Level.PLAYER_RADIUS + absf(velocity) / 2.0
		var left := lengths.x - needed
		var right := lengths.y - needed
		values[index] = left / (absf(left) + SOFTNESS)
		values[index + 1] = right / (absf(right) + SOFTNESS)
		if velocity != 0.0:
			values[index + 2] = 1.0
			values[index + 3] = velocity
			# Q-values jump where the room runs out. A network learns a jump far sooner from an
			# input that jumps with it.
			if left < 0.0 or right < 0.0:
				values[index + 4] = 1.0
			if offset == 0:
				# A hop off the board stays in place.
				var staying := values[index + 4]
				values[2] = _side_danger(lengths.x, needed) if cell.x > 0 else staying
				values[3] = _side_danger(lengths.y, needed) if cell.x < last_column else staying
		index += 5
	return values


## The rays of [method observe] for drawing, in board coordinates at [param time]. Each has
## "row", "from" and "to" (along x), "hit", and "blocked" (it leaves the player no room).
func rays(cell: Vector2i, time: int) -> Array[Dictionary]:
	var result: Array[Dictionary] = []
	if not is_same(_rows, _arena.rows):
		_take_board()
	for offset in range(NEAREST, FARTHEST + 1):
		var y := cell.y + offset
		if y < 0 or y >= _arena.rows.size() or _arena.rows[y].edges.is_empty():
			continue
		var row := _arena.rows[y]
		var from := cell.x - row.velocity * (maxi(offset, 1) - 0.5)
		var lengths := _lengths(y, row.to_frame(from, time))
		for side: int in [-1, 1]:
			var length := lengths.x if side < 0 else lengths.y
			var ray := {"row": y, "from": from, "to": from + side * absf(length)}
			ray["hit"] = absf(length) < REACH
			ray["blocked"] = length < Level.PLAYER_RADIUS + absf(row.velocity) / 2
			result.append(ray)
	return result


## Whether a hop along a ray of the player's own lane lands on a vehicle.
static func _side_danger(length: float, needed: float) -> float:
	if length < 0.0:  # The ray starts inside a vehicle, which the hop must leave.
		return float(-length > 1.0 - needed)
	return float(length < 1.0 + needed)


## The lengths of the rays to the left and to the right; negative from inside an obstacle.
func _lengths(y: int, x: float) -> Vector2:
	if x < _lowest_origins[y] or x > _highest_origins[y]:
		_cast(y, x)
	return Vector2(x - _left_hits[y], _right_hits[y] - x).minf(REACH) * _signs[y]


func _take_board() -> void:
	_rows = _arena.rows
	if _signs.size() != _rows.size():
		_make_room(_rows.size())
	_left_hits.fill(-INF)
	_right_hits.fill(INF)
	_signs.fill(1.0)
	for y in _rows.size():
		var row := _rows[y]
		_velocities[y] = row.velocity
		_phases[y] = row.phase
		# In an empty row the rays miss from every origin. Any other row starts with no range.
		var is_empty := row.edges.is_empty()
		_lowest_origins[y] = -INF if is_empty else INF
		_highest_origins[y] = INF if is_empty else -INF


func _make_room(row_count: int) -> void:
	_velocities.resize(row_count)
	_phases.resize(row_count)
	_left_hits.resize(row_count)
	_right_hits.resize(row_count)
	_lowest_origins.resize(row_count)
	_highest_origins.resize(row_count)
	_signs.resize(row_count)


func _cast(y: int, x: float) -> void:
	_space.place(_rows[y], x, REACH)
	var origin := Vector2(x, 0.0)
	var left := _rays.distance(origin, Vector2.LEFT)
	var is_inside := _rays.hit_normal.y < 0.0
	var right := _rays.distance(origin, Vector2.RIGHT)
	is_inside = is_inside or _rays.hit_normal.y < 0.0
	_signs[y] = -1.0 if is_inside else 1.0
	# Snapping drops the rounding, so that a hit does not depend on where it was cast from.
	_left_hits[y] = snappedf(x - left, Row.GRAIN) if left < REACH else -INF
	_right_hits[y] = snappedf(x + right, Row.GRAIN) if right < REACH else INF
	_lowest_origins[y] = _left_hits[y] if left < REACH else x
	_highest_origins[y] = _right_hits[y] if right < REACH else x
