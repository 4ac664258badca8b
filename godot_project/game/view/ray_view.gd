class_name RayView
extends Node3D
## The sensor's rays and their hits, and a frame around the cell that the agent prefers.

const HEIGHT := 0.27
const CLEAR := Color("4dffc3")
const BLOCKED := Color("ff4560")
const MISS := Color(1, 1, 1, 0.4)

@export var material: Material
## A ray that starts inside a vehicle must show through it.
@export var blocked_material: Material

## Each ray's speed along its row, so that it stays on the vehicle that it hit.
var _drift := {}


## [param rays] come from [method RowSensor.rays].
func show_rays(rays: Array[Dictionary], rows: Array[Row]) -> void:
	clear()
	for ray in rays:
		var color: Color = CLEAR if ray["hit"] else MISS
		if ray["blocked"]:
			color = BLOCKED
		var from := Vector3(ray["from"], HEIGHT, -ray["row"])
		var to := Vector3(ray["to"], HEIGHT, -ray["row"])
		var shape := LowPoly.new()
		shape.patch((from + to) / 2, Vector2(absf(to.x - from.x), 0.06), color)
		shape.turned(from, [Vector2(0.07, 0), Vector2(0.07, 0.01)], Color.WHITE, 8)
		if ray["hit"]:
			var diamond: PackedVector2Array = [
				Vector2(0, -0.14), Vector2(0.14, 0), Vector2(0, 0.14)
			]
			shape.turned(to, diamond, color, 6)
		var node := _add(shape, blocked_material if ray["blocked"] else material)
		_drift[node] = rows[ray["row"]].velocity


func show_choice(at: Vector3) -> void:
	var shape := LowPoly.new()
	for quarter in 4:
		shape.transform = Transform3D(Basis(Vector3.UP, quarter * PI / 2), at)
		shape.patch(Vector3(0.32, 0.03, 0.42), Vector2(0.27, 0.07), GdqnQOverlay.GREEDY)
		shape.patch(Vector3(0.42, 0.03, 0.32), Vector2(0.07, 0.27), GdqnQOverlay.GREEDY)
	_add(shape, material)


## Carries the rays along with the traffic, [param steps] after they were cast.
func slide(steps: float) -> void:
	for node: Node3D in _drift:
		node.position.x = _drift[node] * steps


func clear() -> void:
	_drift.clear()
	for child in get_children():
		child.free()


func _add(shape: LowPoly, look: Material) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = shape.mesh()
	node.material_override = look
	node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(node)
	return node
