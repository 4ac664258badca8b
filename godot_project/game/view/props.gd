class_name Props
extends RefCounted
## Meshes of things that stand on the ground, made once each.

enum Kind { PINE, OAK, POPLAR, BLOSSOM, MAPLE, BUSH, ROCK, FLOWERS, HOUSE, COTTAGE }

const TREES: Array[Kind] = [
	Kind.PINE, Kind.PINE, Kind.PINE, Kind.OAK, Kind.OAK, Kind.POPLAR, Kind.BLOSSOM, Kind.MAPLE
]
const LEAVES := {
	Kind.OAK: Color("4fae45"), Kind.BLOSSOM: Color("ffa9c6"), Kind.MAPLE: Color("f59a3c")
}
const BARK := Color("80553a")
const WHITE := Color("f7f3ea")

static var _made := {}


static func mesh(kind: Kind) -> ArrayMesh:
	if not _made.has(kind):
		var shape := LowPoly.new()
		if kind in TREES:
			_tree(shape, kind)
		elif kind in [Kind.HOUSE, Kind.COTTAGE]:
			_house(shape, Color("e2574c") if kind == Kind.HOUSE else Color("4a7fc1"))
		else:
			_undergrowth(shape, kind)
		_made[kind] = shape.mesh()
	return _made[kind]


## The player, facing -z.
static func duckling() -> ArrayMesh:
	var shape := LowPoly.new()
	var down := Color("ffdc3c")
	var orange := Color("ff7a1f")
	shape.ball(Vector3(0, 0.3, 0.03), Vector3(0.27, 0.23, 0.31), down, 8)
	shape.ball(Vector3(0, 0.63, -0.11), Vector3(0.21, 0.2, 0.21), down.lightened(0.15), 8)
	shape.bevelled(Vector3(0, 0.56, -0.36), Vector3(0.18, 0.07, 0.2), orange, 0.03)
	shape.turned(
		Vector3(0, 0.47, -0.09), [Vector2(0.2, -0.02), Vector2(0.19, 0.05)], Color("e63946"), 8
	)
	shape.turned(Vector3(0, 0.8, -0.11), [Vector2(0.055, 0), Vector2(0, 0.14)], orange, 4)
	for side: float in [-1.0, 1.0]:
		shape.ball(Vector3(side * 0.13, 0.69, -0.255), Vector3.ONE * 0.04, Color("1d2030"), 6)
		shape.ball(Vector3(side * 0.26, 0.31, 0.07), Vector3(0.07, 0.13, 0.19), Color("f7b91e"), 6)
		shape.box(Vector3(side * 0.11, 0, -0.06), Vector3(0.14, 0.04, 0.22), orange)
		shape.box(Vector3(side * 0.11, 0, 0), Vector3(0.04, 0.14, 0.04), orange)
	shape.transform = Transform3D(Basis(Vector3.RIGHT, 0.9), Vector3(0, 0.34, 0.24))
	shape.turned(Vector3.ZERO, [Vector2(0.12, 0), Vector2(0, 0.25)], down.lightened(0.3), 5)
	return shape.mesh()


static func _tree(shape: LowPoly, kind: Kind) -> void:
	shape.turned(Vector3.ZERO, [Vector2(0.11, 0), Vector2(0.07, 0.45)], BARK, 6)
	if kind == Kind.PINE:
		for tier in 3:
			var cone: PackedVector2Array = [Vector2(0.46 - 0.11 * tier, 0), Vector2(0, 0.52)]
			var green := Color("23875a").lightened(0.07 * tier)
			shape.turned(Vector3(0, 0.24 + 0.25 * tier, 0), cone, green)
	elif kind == Kind.POPLAR:
		shape.ball(Vector3(0, 0.74, 0), Vector3(0.33, 0.52, 0.33), Color("86c232"), 6)
	else:
		var leaves: Color = LEAVES[kind]
		shape.ball(Vector3(0, 0.7, 0), Vector3(0.39, 0.36, 0.39), leaves)
		shape.ball(Vector3(0.24, 0.52, 0.1), Vector3.ONE * 0.22, leaves.darkened(0.07), 6)
		shape.ball(Vector3(-0.2, 0.58, -0.16), Vector3.ONE * 0.23, leaves.lightened(0.1), 6)


static func _undergrowth(shape: LowPoly, kind: Kind) -> void:
	if kind == Kind.FLOWERS:
		for index in 3:
			var at := Vector3(0.13, 0, 0).rotated(Vector3.UP, index * 2.3)
			shape.box(at, Vector3(0.02, 0.1, 0.02), Color("3f9440"))
			var petals: Color = [WHITE, Color("ff8fb3"), WHITE][index]
			shape.turned(at, [Vector2(0.02, 0.08), Vector2(0.06, 0.12)], petals, 5)
		return
	var color := Color("a3adb8") if kind == Kind.ROCK else Color("3f9e4d")
	shape.ball(Vector3(0, 0.1, 0), Vector3(0.29, 0.24, 0.25), color, 5)
	shape.ball(Vector3(0.24, 0.05, 0.12), Vector3(0.17, 0.15, 0.16), color.lightened(0.12), 5)


static func _house(shape: LowPoly, roof: Color) -> void:
	shape.box(Vector3.ZERO, Vector3(1.5, 0.8, 1.1), WHITE)
	shape.box(Vector3(0, 0.8, 0), Vector3(1.75, 0.55, 1.4), roof, Vector2(0.3, 1.38))
	shape.box(Vector3(0.45, 0.9, 0.2), Vector3(0.2, 0.55, 0.2), Color("b0a79c"))
	shape.box(Vector3(0, 0, 0.55), Vector3(0.28, 0.5, 0.04), BARK)
	for x: float in [-0.47, 0.47]:
		shape.box(Vector3(x, 0.26, 0.55), Vector3(0.28, 0.26, 0.04), Color("6db7e8"))
