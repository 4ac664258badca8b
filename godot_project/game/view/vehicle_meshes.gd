class_name VehicleMeshes
extends RefCounted
## Cars and trucks. Each faces +x, is centred on the origin, and is as long as its obstacle.

enum Car { SALOON, ESTATE, TAXI, POLICE, PICKUP, RACER }
enum Truck { BOX, BUS, TANKER, TIMBER }

const PAINTS: PackedColorArray = [
	Color("ee4b4b"),
	Color("3d8bf2"),
	Color("ff8c32"),
	Color("9b6bf2"),
	Color("23c2b0"),
	Color("ff7fb0")
]
const WHITE := Color("f4f1ea")
const GLASS := Color("27405e")
const DARK := Color("23262e")
const STEEL := Color("b9c3cf")
const WIDTH := 0.66
## Meshes are made in lengths that are multiples of this, and stretched by the rest.
const LENGTH_STEP := 0.4

static var _made := {}

var _shape := LowPoly.new()
var _length: float
var _paint: Color


## The same [param look] always gives the same vehicle.
static func instance(length: float, look: int) -> MeshInstance3D:
	var made_length := snappedf(length, LENGTH_STEP)
	var is_truck := length >= Level.TRUCK_LENGTHS.x
	var kind := look % (Truck.size() if is_truck else Car.size())
	var key := [made_length, kind, (look >> 8) % PAINTS.size()]
	if not _made.has(key):
		var maker := VehicleMeshes.new(made_length, PAINTS[key[2]])
		_made[key] = maker.truck(kind) if is_truck else maker.car(kind)
	var node := MeshInstance3D.new()
	node.mesh = _made[key]
	node.scale.x = length / made_length
	return node


func _init(length: float, paint: Color) -> void:
	_length = length
	_paint = paint


func car(kind: int) -> ArrayMesh:
	_paint = {Car.TAXI: Color("ffc21f"), Car.POLICE: WHITE}.get(kind, _paint)
	_running_gear([-0.3 * _length, 0.3 * _length])
	_shape.bevelled(Vector3(0, 0.1, 0), Vector3(_length - 0.04, 0.25, WIDTH), _paint, 0.06)
	match kind:
		Car.ESTATE:
			_cabin(-0.11 * _length, 0.7 * _length, 0.24, WHITE)
		Car.PICKUP:
			_cabin(0.1 * _length, 0.4 * _length, 0.24, _paint)
			_shape.patch(Vector3(-0.28 * _length, 0.355, 0), Vector2(0.32 * _length, 0.46), DARK)
			_shape.box(Vector3(-0.28 * _length, 0.35, 0), Vector3(0.28, 0.17, 0.3), Color("d9a566"))
		Car.RACER:
			_cabin(-0.04 * _length, 0.48 * _length, 0.15, _paint)
			_shape.patch(Vector3(0, 0.355, 0), Vector2(_length - 0.18, 0.14), WHITE)
			_shape.box(Vector3(0.14 - _length / 2, 0.35, 0), Vector3(0.05, 0.1, 0.36), DARK)
			_shape.box(Vector3(0.12 - _length / 2, 0.45, 0), Vector3(0.17, 0.03, WIDTH), WHITE)
		_:
			_cabin(-0.05 * _length, 0.56 * _length, 0.22, _paint)
	var roof := Vector3(-0.05 * _length - 0.03, 0.61, 0)
	if kind == Car.TAXI:
		_shape.box(roof, Vector3(0.12, 0.08, 0.26), WHITE, Vector2(0.05, 0.04))
	elif kind == Car.POLICE:
		_shape.box(roof + Vector3(0, 0, 0.1), Vector3(0.12, 0.07, 0.2), PAINTS[0])
		_shape.box(roof - Vector3(0, 0, 0.1), Vector3(0.12, 0.07, 0.2), PAINTS[1])
		_shape.box(Vector3(0, 0.17, 0), Vector3(0.8 * _length, 0.08, WIDTH + 0.01), PAINTS[1])
	return _shape.mesh()


func truck(kind: int) -> ArrayMesh:
	var half := _length / 2
	_running_gear([0.35 - half, 0.72 - half, half - 0.42])
	if kind == Truck.BUS:
		return _bus()
	_shape.bevelled(Vector3(half - 0.37, 0.1, 0), Vector3(0.7, 0.33, WIDTH), _paint)
	_cabin(half - 0.38, 0.6, 0.24, _paint, 0.43, 0.12)
	var cargo := _length - 0.8
	var bed := Vector3(cargo / 2 - half, 0.26, 0)
	if kind == Truck.BOX:
		_shape.bevelled(bed, Vector3(cargo, 0.54, WIDTH + 0.04), WHITE, 0.03)
		_shape.box(bed + Vector3.UP * 0.18, Vector3(cargo - 0.2, 0.16, WIDTH + 0.05), _paint)
		_shape.patch(bed + Vector3.UP * 0.545, Vector2(cargo - 0.3, 0.16), _paint)
		return _shape.mesh()
	_shape.box(bed - Vector3.UP * 0.04, Vector3(cargo, 0.07, WIDTH), DARK)
	_shape.transform = Transform3D(Basis(Vector3.UP, PI / 2), bed)
	if kind == Truck.TANKER:
		_shape.disc(Vector3(0, 0.28, 0), 0.31, cargo - 0.04, STEEL)
		for band: float in [-0.3, 0.3]:
			_shape.disc(Vector3(0, 0.28, band * cargo), 0.32, 0.14, _paint)
	else:
		for at: Vector3 in [Vector3(-0.16, 0.18, 0), Vector3(0.16, 0.18, 0), Vector3(0, 0.43, 0)]:
			_shape.disc(at, 0.16, cargo - 0.04, Color("9a6238"))
			_shape.disc(at, 0.12, cargo, Color("ecc98f"))
	return _shape.mesh()


func _bus() -> ArrayMesh:
	_shape.bevelled(Vector3(0, 0.1, 0), Vector3(_length - 0.04, 0.34, WIDTH + 0.04), _paint, 0.03)
	_shape.box(Vector3(0, 0.44, 0), Vector3(_length - 0.1, 0.22, WIDTH - 0.02), GLASS)
	for pillar in 6:
		var x := lerpf(0.08 - _length / 2, _length / 2 - 0.4, pillar / 5.0)
		_shape.box(Vector3(x, 0.44, 0), Vector3(0.08, 0.22, WIDTH), _paint)
	_shape.bevelled(Vector3(0, 0.66, 0), Vector3(_length - 0.04, 0.09, WIDTH + 0.04), _paint)
	for hatch: float in [-0.22, 0.22]:
		_shape.bevelled(Vector3(hatch * _length, 0.75, 0), Vector3(0.5, 0.06, 0.38), WHITE, 0.03)
	return _shape.mesh()


func _cabin(x: float, span: float, height: float, roof: Color, y := 0.35, slope := 0.26) -> void:
	var size := Vector3(span, height, WIDTH - 0.1)
	_shape.box(Vector3(x, y, 0), size, GLASS, Vector2(slope, 0.08), -0.03)
	_shape.box(
		Vector3(x - 0.03, y, 0), Vector3(0.06, height, size.z + 0.01), roof, Vector2(0, 0.08)
	)
	var top := Vector3(span - slope + 0.03, 0.045, size.z - 0.05)
	_shape.bevelled(Vector3(x - 0.03, y + height, 0), top, roof, 0.025)


## The chassis, wheels and lamps.
func _running_gear(axles: PackedFloat32Array) -> void:
	_shape.box(Vector3(0, 0.08, 0), Vector3(_length, 0.08, WIDTH - 0.08), STEEL.darkened(0.35))
	for side: float in [-1.0, 1.0]:
		for x in axles:
			var hub := Vector3(x, 0.14, side * (WIDTH / 2 - 0.02))
			_shape.disc(hub, 0.15, 0.12, DARK)
			_shape.disc(hub, 0.07, 0.135, STEEL)
		var lamp := Vector3(0.07, 0.09, 0.15)
		_shape.box(Vector3(_length / 2 - 0.035, 0.23, side * 0.19), lamp, Color("fff6c2"))
		_shape.box(Vector3(0.035 - _length / 2, 0.23, side * 0.19), lamp, Color("c81e2b"))
