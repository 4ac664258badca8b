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
const REACH := 5.0
## Room r is observed as r / (|r| + SOFTNESS), which is finest where a hop is a close call.
const SOFTNESS := 1.0

var _arena: Arena
var _space: BoardSpace
var _rays: GdqnRaySensor
## The row that the physics space holds at each height. A row is placed when first sensed.
var _placed: Array[Row] = []
## The last row's ray lengths, to the left and right; negative inside an obstacle.
var _left := 0.0
var _right := 0.0


func _init(arena: Arena) -> void:
	_arena = arena
	_space = BoardSpace.new(arena.rows.size())
	_rays = GdqnRaySensor.new(_space.direct_state(), REACH)
	_placed.resize(arena.rows.size())


static func names() -> PackedStringArray:
	var result := PackedStringArray(["column", "row"])
	for row_name in ROW_NAMES:
		for part: String in ["room_left", "room_right", "velocity"]:
			result.append("%s.%s" % [row_name, part])
	return result


## What a player on [param cell] observes at [param time].
func observe(cell: Vector2i, time: int) -> PackedFloat32Array:
	var rows := _arena.rows
	var last_row := rows.size() - 1
	var values := PackedFloat32Array()
	values.resize(2 + 3 * OFFSETS.size())
	values[0] = (2.0 * cell.x + 1.0) / _arena.level.columns - 1.0
	values[1] = 2.0 * cell.y / last_row - 1.0
	var index := 2
	for offset in OFFSETS:
		var y := clampi(cell.y + offset, 0, last_row)
		var row := rows[y]
		_cast(row, y, row.to_frame(cell.x, time + maxi(offset, 1) - 0.5))
		var needed := Level.PLAYER_RADIUS + absf(row.velocity) / 2
		var left := _left - needed
		var right := _right - needed
		values[index] = left / (absf(left) + SOFTNESS)
		values[index + 1] = right / (absf(right) + SOFTNESS)
		values[index + 2] = row.velocity
		index += 3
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
		_cast(row, y, row.to_frame(from, time))
		for side: int in [-1, 1]:
			var length := _left if side < 0 else _right
			var ray := {"row": y, "from": from, "to": from + side * absf(length)}
			ray["hit"] = absf(length) < REACH
			ray["blocked"] = length < Level.PLAYER_RADIUS + absf(row.velocity) / 2
			result.append(ray)
	return result


func _cast(row: Row, y: int, x: float) -> void:
	if row.edges.is_empty():
		_left = REACH
		_right = REACH
		return
	if _placed[y] != row:
		_placed[y] = row
		_space.place(row, y, REACH)
	var origin := Vector2(x, y)
	_left = _rays.distance(origin, Vector2.LEFT)
	var inside := _rays.hit_shape == y * 2 + BoardSpace.Wall.LEFT_END
	_right = _rays.distance(origin, Vector2.RIGHT)
	if inside or _rays.hit_shape == y * 2 + BoardSpace.Wall.RIGHT_END:
		_left = -_left
		_right = -_right
