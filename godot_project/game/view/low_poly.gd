class_name LowPoly
extends RefCounted
## Builds one flat-shaded mesh, coloured by vertex, from simple solids.

const MATERIAL := preload("res://game/view/low_poly.tres")

## Applied to every solid that is added from now on.
var transform := Transform3D.IDENTITY

var _vertices := PackedVector3Array()
var _normals := PackedVector3Array()
var _colors := PackedColorArray()


func mesh() -> ArrayMesh:
	var result := ArrayMesh.new()
	if _vertices:
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = _vertices
		arrays[Mesh.ARRAY_NORMAL] = _normals
		arrays[Mesh.ARRAY_COLOR] = _colors
		result.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		result.surface_set_material(0, MATERIAL)
	return result


## A level rectangle, such as a tile or a painted line. [param size] is along x and z.
func patch(centre: Vector3, size: Vector2, color: Color) -> void:
	_face(_rectangle(centre, size), Vector3.UP, color)


## Stands on [param base]. Its top may be narrower by [param inset] and moved along x.
func box(base: Vector3, size: Vector3, color: Color, inset := Vector2.ZERO, lean := 0.0) -> void:
	var footprint := Vector2(size.x, size.z)
	var top := _rectangle(base + Vector3(lean, size.y, 0), footprint - inset)
	_loft([_rectangle(base, footprint), top], color)


## A box with its corners and top edges cut off by [param cut].
func bevelled(base: Vector3, size: Vector3, color: Color, cut := 0.05) -> void:
	var footprint := Vector2(size.x, size.z)
	var rings: Array[PackedVector3Array] = [
		_octagon(base, footprint, cut),
		_octagon(base + Vector3.UP * (size.y - cut), footprint, cut),
		_octagon(base + Vector3.UP * size.y, footprint - Vector2(cut, cut) * 2, cut / 2),
	]
	_loft(rings, color)


## A solid turned about the y axis. Each point of [param profile] is a radius and a height.
func turned(base: Vector3, profile: PackedVector2Array, color: Color, sides := 7) -> void:
	var rings: Array[PackedVector3Array] = []
	for point in profile:
		var ring := PackedVector3Array()
		for side in sides:
			var spoke := Vector2.from_angle(TAU * (side + 0.5) / sides) * maxf(point.x, 0.001)
			ring.append(base + Vector3(spoke.x, point.y, spoke.y))
		rings.append(ring)
	_loft(rings, color)


func ball(centre: Vector3, radii: Vector3, color: Color, sides := 7) -> void:
	var outer := transform
	transform = outer * Transform3D(Basis.from_scale(radii), centre)
	var profile: PackedVector2Array = [
		Vector2(0.45, -0.9),
		Vector2(0.95, -0.4),
		Vector2(1, 0.2),
		Vector2(0.66, 0.76),
		Vector2(0, 1)
	]
	turned(Vector3.ZERO, profile, color, sides)
	transform = outer


## A cylinder whose axis runs along z, such as a wheel.
func disc(centre: Vector3, radius: float, thickness: float, color: Color) -> void:
	var outer := transform
	transform = outer * Transform3D(Basis(Vector3.RIGHT, PI / 2), centre)
	var half := thickness / 2
	turned(Vector3.ZERO, [Vector2(radius, -half), Vector2(radius, half)], color, 8)
	transform = outer


## Joins each level ring to the one above it, and caps both ends.
func _loft(rings: Array[PackedVector3Array], color: Color) -> void:
	var count := rings[0].size()
	for level in rings.size() - 1:
		var low := rings[level]
		var high := rings[level + 1]
		for index in count:
			var next := (index + 1) % count
			var normal := (high[index] - low[next]).cross(high[next] - low[index])
			_face([low[index], low[next], high[next], high[index]], normal, color)
	_face(rings[-1], Vector3.UP, color)
	var bottom := rings[0].duplicate()
	bottom.reverse()
	_face(bottom, Vector3.DOWN, color)


## [param corners] run clockwise as seen from outside, which Godot takes for the front.
func _face(corners: PackedVector3Array, normal: Vector3, color: Color) -> void:
	var points := transform * corners
	var turned_normal := (transform.basis.inverse().transposed() * normal).normalized()
	for index in range(1, points.size() - 1):
		_vertices.append_array([points[0], points[index], points[index + 1]])
		_normals.append_array([turned_normal, turned_normal, turned_normal])
		_colors.append_array([color, color, color])


static func _rectangle(centre: Vector3, size: Vector2) -> PackedVector3Array:
	var x := Vector3(size.x / 2, 0, 0)
	var z := Vector3(0, 0, size.y / 2)
	return [centre + x + z, centre - x + z, centre - x - z, centre + x - z]


static func _octagon(centre: Vector3, size: Vector2, cut: float) -> PackedVector3Array:
	var wide := _rectangle(centre, size - Vector2(0, 2 * cut))
	var deep := _rectangle(centre, size - Vector2(2 * cut, 0))
	return [wide[0], deep[0], deep[1], wide[1], wide[2], deep[2], deep[3], wide[3]]
