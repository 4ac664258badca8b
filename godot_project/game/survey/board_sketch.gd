class_name BoardSketch
extends RefCounted
## Draws one decision for `gdqn inspect`. A cell is one unit, and row r lies at y = -r.

const LAWN := Color("cfe6bf")
const LANE := Color("4a5260")
const GOAL := Color("f6dd8b")
const GRID := Color("88888833")
const TREE := Color("3f8a4b")
const VEHICLE := Color("b7c3d8")
const RAY := Color("12b5cb")
const BLOCKED_RAY := Color("f5263c")
const PLAYER := Color("ffd23f")
const INK := Color("1c2330")
const VEHICLE_WIDTH := 0.56
const CAPTION := (
	"A red ray leaves no room. The shadow ahead of a vehicle is where it drives in this step, "
	+ "and the ring is where the player hops."
)

var _sketch: GdqnSketch
var _arena: Arena
var _sensor: RowSensor


func _init(sketch: GdqnSketch, arena: Arena, sensor: RowSensor) -> void:
	_sketch = sketch
	_arena = arena
	_sensor = sensor


func draw(action: Arena.Action) -> void:
	var rows := _arena.rows.size()
	_sketch.bounds = Rect2(-0.5, 0.5 - rows, _arena.level.columns, rows)
	_sketch.caption = CAPTION
	var vehicles := Scenery.vehicles(_arena, _arena.time)
	_sketch.text_board = Scenery.text(_arena, vehicles)
	_draw_ground()
	for vehicle: Array in vehicles:
		_draw_vehicle(vehicle[0], vehicle[1], vehicle[2])
	_draw_value_map()
	_draw_rays()
	_draw_player(Arena.MOVES[action])


func _draw_ground() -> void:
	var bounds := _sketch.bounds
	for y in _arena.rows.size():
		var color := LANE if _arena.rows[y].is_lane() else LAWN
		if y == _arena.rows.size() - 1:
			color = GOAL
		_sketch.rect(Rect2(-0.5, -y - 0.5, bounds.size.x, 1), color)
		_sketch.line(Vector2(-0.5, 0.5 - y), Vector2(bounds.end.x, 0.5 - y), GRID, 0.015)
		for x in _arena.level.columns:
			if _arena.rows[y].has_tree(x):
				_sketch.circle(Vector2(x, -y), 0.4, TREE)
	for x in _arena.level.columns:
		_sketch.line(Vector2(x - 0.5, 0.5), Vector2(x - 0.5, bounds.position.y), GRID, 0.015)


func _draw_vehicle(y: int, left: float, right: float) -> void:
	var velocity := _arena.rows[y].velocity
	var body := Rect2(left, -y - VEHICLE_WIDTH / 2, right - left, VEHICLE_WIDTH)
	var sweep := body.merge(Rect2(body.position + Vector2(velocity, 0), body.size))
	var windscreen := Rect2(right - 0.42 if velocity > 0 else left + 0.28, -y - 0.2, 0.14, 0.4)
	_sketch.rect(sweep, Color(VEHICLE, 0.3), 0.14)
	_sketch.rect(body, VEHICLE, 0.14)
	_sketch.rect(windscreen, LANE, 0.05)


## Every cell on which a player could be now, alive and yet to decide.
func _draw_value_map() -> void:
	_sketch.map_arrows("move", Arena.MOVES.map(_on_page))
	for y in _arena.rows.size() - 1:
		for x in _arena.level.columns:
			var cell := Vector2i(x, y)
			var is_current := cell == _arena.cell
			var is_free := (
				_arena.can_stand(cell) and not _arena.rows[y].runs_over(x, _arena.time - 1)
			)
			if is_free or is_current:
				var observation := {"obs": _sensor.observe(cell, _arena.time)}
				_sketch.state_value(Rect2(x - 0.5, -y - 0.5, 1, 1), observation, is_current)


func _draw_rays() -> void:
	for ray in _sensor.rays(_arena.cell, _arena.time):
		var color := BLOCKED_RAY if ray["blocked"] else RAY
		var from := Vector2(ray["from"], -ray["row"])
		var to := Vector2(ray["to"], -ray["row"])
		_sketch.line(from, to, color, 0.065)
		_sketch.line(from + Vector2(0, -0.09), from + Vector2(0, 0.09), color, 0.065)
		if ray["hit"]:
			_sketch.circle(to, 0.08, color)


func _draw_player(move: Vector2i) -> void:
	var at := _on_page(_arena.cell)
	var target := _arena.cell + move
	if _arena.can_stand(target):
		_sketch.circle(_on_page(target), Level.PLAYER_RADIUS, PLAYER, 0.06)
	_sketch.circle(at, Level.PLAYER_RADIUS, PLAYER)
	_sketch.circle(at, Level.PLAYER_RADIUS, INK, 0.05)
	if move:
		_sketch.arrow(at - _on_page(move) * 0.15, at + _on_page(move) * 0.15, INK, 0.06)


static func _on_page(cell: Vector2i) -> Vector2:
	return Vector2(cell.x, -cell.y)
