class_name Landscape
extends Node3D
## What every board of a level shares: lawns, roads, the finish and the country around them.
## Column c and row r are at x = c and z = -r.

## How far the country reaches beyond the board, in cells.
const SIDE := 20
const BEHIND := 6
const BEYOND := 12
const LAWN_HEIGHT := 0.06
const GRASS := Color("9ad462")
const MEADOW := Color("74b956")
const ASPHALT := Color("545b6e")
const KERB := Color("cfd2d6")
const WHITE := Color("f7f3ea")

var _columns: int
var _goal: int
var _shape := LowPoly.new()
var _ground := LowPoly.new()
## The places of each kind of prop.
var _props := {}
var _rng := RandomNumberGenerator.new()


func _init(columns: int, rows: Array[Row]) -> void:
	_columns = columns
	_goal = rows.size() - 1
	_rng.seed = columns * 1000 + _goal
	var is_road := func(y: int) -> bool: return y >= 0 and y <= _goal and rows[y].is_lane()
	for y in range(-BEHIND, _goal + BEYOND):
		if is_road.call(y):
			_road(y)
			continue
		_lawn(y)
		_plant(y)
		for side: int in [-1, 1]:
			if is_road.call(y + side):
				_strip(Vector2(y + side * 0.46, 0.1), LAWN_HEIGHT + 0.02, KERB)
	_finish()
	_village()
	_add_mesh(_ground).cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	_add_mesh(_shape)
	for kind: Props.Kind in _props:
		_add_props(kind, _props[kind])


func _road(y: int) -> void:
	var middle := Vector3((_columns - 1) / 2.0, 0, -y)
	_ground.patch(middle, Vector2(_columns, 1), ASPHALT)
	for side: int in [-1, 1]:
		var centre := middle + Vector3.RIGHT * side * (_columns + SIDE) / 2.0
		_ground.patch(centre, Vector2(SIDE, 1), ASPHALT.darkened(0.14))


func _lawn(y: int) -> void:
	_strip(Vector2(y, 1), LAWN_HEIGHT - 0.01, MEADOW.darkened(0.03 * (y & 1)))
	if y >= 0 and y < _goal:
		for x in _columns:
			var tile := GRASS.darkened(0.06 * ((x + y) & 1))
			_ground.patch(Vector3(x, LAWN_HEIGHT, -y), Vector2.ONE, tile)


## A band across the whole landscape. [param band] is its middle row and its depth.
func _strip(band: Vector2, height: float, color: Color) -> void:
	var size := Vector3(_columns + 2 * SIDE, height, band.y)
	_ground.box(Vector3((_columns - 1) / 2.0, 0, -band.x), size, color)


## The woods thicken away from the board, and nothing tall stands between it and the camera.
func _plant(y: int) -> void:
	for x in range(-SIDE, _columns + SIDE):
		var across := maxi(-x, x - _columns + 1)
		var distance := maxi(across, maxi(-y, y - _goal))
		var in_village := y > _goal and y <= _goal + 3 and across < 4
		if distance <= 0 or in_village or (y == _goal and across == 1):
			continue
		var at := Vector3(x + _rng.randf_range(-0.25, 0.25), LAWN_HEIGHT, -y)
		var roll := _rng.randf()
		var is_in_front := y < 0 and y > -3 and across < 2
		if roll < minf(0.1 * distance, 0.42) and not is_in_front:
			_put(Props.TREES[_rng.randi() % Props.TREES.size()], at, _rng.randf_range(0.85, 1.3))
		elif roll > 0.72:
			var small := [Props.Kind.FLOWERS, Props.Kind.FLOWERS, Props.Kind.BUSH, Props.Kind.ROCK]
			_put(small[_rng.randi() % small.size()], at, _rng.randf_range(0.7, 1.1))


func _finish() -> void:
	for x in _columns * 3:
		for y in 3:
			var at := Vector3((x - 1) / 3.0, LAWN_HEIGHT, (y - 1) / 3.0 - _goal)
			_ground.patch(at, Vector2.ONE / 3, WHITE if (x + y) & 1 else Color("39404f"))
	var z := -_goal - 0.6
	for x: float in [-0.7, _columns - 0.3]:
		_shape.turned(Vector3(x, 0, z), [Vector2(0.07, 0), Vector2(0.05, 1.5)], WHITE)
		_shape.ball(Vector3(x, 1.56, z), Vector3.ONE * 0.11, Color("ffc21f"))
	var flags := _columns * 2 + 1
	for index in flags:
		var along := (index + 0.5) / flags
		var at := Vector3(lerpf(-0.7, _columns - 0.3, along), 1.45 - 1.2 * along * (1 - along), z)
		var slope := Basis(Vector3.BACK, PI + atan(1.2 * (2 * along - 1) / (_columns + 0.4)))
		_shape.transform = Transform3D(slope, at)
		var paint := VehicleMeshes.PAINTS[index % VehicleMeshes.PAINTS.size()]
		_shape.box(Vector3.ZERO, Vector3(0.4, 0.42, 0.02), paint, Vector2(0.39, 0))
		_shape.box(Vector3.ZERO, Vector3(0.52, 0.025, 0.03), WHITE)
	_shape.transform = Transform3D.IDENTITY


## The pond that the duckling is after, between two houses.
func _village() -> void:
	var centre := Vector3((_columns - 1) / 2.0, 0, -_goal - 2.2)
	var radius := clampf(_columns * 0.36, 1.6, 4.0)
	_ground.transform = Transform3D(Basis.from_scale(Vector3(radius, 1, 1.2)), centre)
	_ground.turned(Vector3.ZERO, [Vector2(1.14, 0), Vector2(1.1, 0.08)], Color("ecd9a0"), 14)
	_ground.turned(Vector3.ZERO, [Vector2(1, 0), Vector2(0.98, 0.09)], Color("6fd0f2"), 14)
	_ground.turned(Vector3.ZERO, [Vector2(0.8, 0), Vector2(0.76, 0.1)], Color("4ab8ec"), 11)
	_ground.transform = Transform3D.IDENTITY
	for pad: Vector3 in [Vector3(-0.6, 0, 0.3), Vector3(-0.45, 0, -0.2), Vector3(0.55, 0, 0.1)]:
		var at := centre + pad * Vector3(radius, 0, 1)
		_ground.turned(at, [Vector2(0.2, 0), Vector2(0.2, 0.115)], Color("4fae45"))
	for side: int in [-1, 1]:
		var kind := Props.Kind.HOUSE if side < 0 else Props.Kind.COTTAGE
		_props[kind] = [Transform3D(Basis.IDENTITY, centre + Vector3(side * (radius + 2), 0, 0))]


func _put(kind: Props.Kind, at: Vector3, size: float) -> void:
	var turned := Basis(Vector3.UP, _rng.randf() * TAU).scaled(Vector3.ONE * size)
	_props.get_or_add(kind, []).append(Transform3D(turned, at))


func _add_mesh(shape: LowPoly) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = shape.mesh()
	add_child(node)
	return node


func _add_props(kind: Props.Kind, places: Array) -> void:
	for place: Transform3D in places:
		var node := MeshInstance3D.new()
		node.mesh = Props.mesh(kind)
		node.transform = place
		add_child(node)
