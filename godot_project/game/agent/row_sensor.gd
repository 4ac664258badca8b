class_name RowSensor
extends RefCounted
## What the agent observes: two physics rays along each nearby row, and its own position.
##
## In a lane, the rays lead the traffic: they start at the point that will be beside the player
## halfway through the step in which it could first be there. Each reports the room left over
## once the player and the step's sweep are taken off, so a negative value means a collision.

## The rows that are sensed, counted from the player's.
const OFFSETS: PackedInt32Array = [-1, 0, 1, 2, 3, 4]
const ROW_NAMES: PackedStringArray = ["behind", "here", "ahead_1", "ahead_2", "ahead_3", "ahead_4"]
const OWN_PARTS: PackedStringArray = ["column", "row", "left.danger", "right.danger"]
const ROW_PARTS: PackedStringArray = ["room_left", "room_right", "is_lane", "velocity", "danger"]
const REACH := 5.0
## Room r is observed as r / (|r| + SOFTNESS), which is finest where a hop is a close call.
const SOFTNESS := 1.5

var _arena: Arena
var _space: BoardSpace
var _rays: GdqnRaySensor
## The row that the physics space holds at each height. A row is placed when first sensed.
var _placed: Array[Row] = []
## Per row, where its last two rays hit (x, y), and the range of origins that would hit the same
## (z to w). Nothing moves in a row's frame, so rays are cast again only when the origin leaves it.
var _hits := PackedVector4Array()
## Per row, -1 if those rays started inside an obstacle, else 1.
var _signs := PackedFloat32Array()


func _init(arena: Arena) -> void:
	_arena = arena
	_space = BoardSpace.new(arena.rows.size())
	_rays = GdqnRaySensor.new(_space.direct_state(), REACH)
	_placed.resize(arena.rows.size())
	_hits.resize(arena.rows.size())
	_signs.resize(arena.rows.size())


static func names() -> PackedStringArray:
	var result := OWN_PARTS.duplicate()
	for row_name in ROW_NAMES:
		for part in ROW_PARTS:
			result.append("%s.%s" % [row_name, part])
	return result


## What a player on [param cell] observes at [param time].
func observe(cell: Vector2i, time: int) -> PackedFloat32Array:
	var rows := _arena.rows
	var last_row := rows.size() - 1
	var last_column := _arena.level.columns - 1
	var values := PackedFloat32Array()
	var index := OWN_PARTS.size()
	values.resize(index + ROW_PARTS.size() * OFFSETS.size())
	values[0] = (2.0 * cell.x + 1.0) / (last_column + 1) - 1.0
	values[1] = 2.0 * cell.y / last_row - 1.0
	for offset in OFFSETS:
		var y := clampi(cell.y + offset, 0, last_row)
		var row := rows[y]
		var velocity := row.velocity
		var lengths := _lengths(row, y, row.to_frame(cell.x, time + maxi(offset, 1) - 0.5))
		var needed := Level.PLAYER_RADIUS + absf(velocity) / 2
		var left := lengths.x - needed
		var right := lengths.y - needed
		values[index] = left / (absf(left) + SOFTNESS)
		values[index + 1] = right / (absf(right) + SOFTNESS)
		if velocity:
			# Q-values jump where the room runs out. A network learns a jump far sooner from an
			# input that jumps with it.
			values[index + 2] = 1.0
			values[index + 3] = velocity
			values[index + 4] = 1.0 if left < 0.0 or right < 0.0 else 0.0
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
	for offset in OFFSETS:
		var y := cell.y + offset
		if y < 0 or y >= _arena.rows.size() or _arena.rows[y].edges.is_empty():
			continue
		var row := _arena.rows[y]
		var from := cell.x - row.velocity * (maxi(offset, 1) - 0.5)
		var lengths := _lengths(row, y, row.to_frame(from, time))
		for side: int in [-1, 1]:
			var length := lengths.x if side < 0 else lengths.y
			var ray := {"row": y, "from": from, "to": from + side * absf(length)}
			ray["hit"] = absf(length) < REACH
			ray["blocked"] = length < Level.PLAYER_RADIUS + absf(row.velocity) / 2
			result.append(ray)
	return result


## Whether a hop along a ray of the player's own lane lands on a vehicle.
static func _side_danger(length: float, needed: float) -> float:
	return 1.0 if (length < 1.0 + needed if length >= 0.0 else -length > 1.0 - needed) else 0.0


## The lengths of the rays to the left and to the right; negative from inside an obstacle.
func _lengths(row: Row, y: int, x: float) -> Vector2:
	var hits := _hits[y]
	if _placed[y] != row or x < hits.z or x > hits.w:
		hits = _cast(row, y, x)
	return Vector2(minf(x - hits.x, REACH), minf(hits.y - x, REACH)) * _signs[y]


func _cast(row: Row, y: int, x: float) -> Vector4:
	var hits := Vector4(-INF, INF, -INF, INF)
	_signs[y] = 1.0
	if not row.edges.is_empty():
		if _placed[y] != row:
			_space.place(row, y, REACH)
		for side in 2:
			var direction := Vector2.RIGHT if side else Vector2.LEFT
			var length := _rays.distance(Vector2(x, y), direction)
			hits[side + 2] = x
			if length < REACH:
				# Snapping drops the rounding, so that a hit does not depend on where it was cast from.
				hits[side] = snappedf(x + direction.x * length, Row.GRAIN)
				hits[side + 2] = hits[side]
			if _rays.hit_normal.y < 0.0:
				_signs[y] = -1.0
	_placed[y] = row
	_hits[y] = hits
	return hits
