@tool
class_name GdqnSensorDrawing
extends Node2D
## The lines that one sensor draws over a 2D or 3D world, in global coordinates.

## In pixels for 2D, and in metres for 3D.
const LINE_WIDTH := 1.0
const RIBBON_WIDTH := 0.04
## One for each channel of a sensor, in order.
const COLORS: Array[Color] = [
	Color("ff5d73"), Color("ffd23f"), Color("5ce1e6"), Color("c792ff"), Color("8cf08c")
]
## For a ray or a cell that senses nothing.
const IDLE := Color(1, 1, 1, 0.3)
## In the editor nothing is sensed, and the shape is what matters.
const IN_EDITOR := Color("ff4fd8")
## For a line that has no channel.
const GUIDE := Color("ff9f43")

var _sensor: Node
## Two points, Vector2 or Vector3, and one colour for each line.
var _points := []
var _colors := PackedColorArray()
var _mesh: ImmediateMesh


func _init(sensor: Node = null) -> void:
	_sensor = sensor
	top_level = true
	z_index = RenderingServer.CANVAS_ITEM_Z_MAX


func _physics_process(_delta: float) -> void:
	if _sensor == null:
		return
	var before := [_points, _colors]
	_points = []
	_colors = PackedColorArray()
	_sensor.draw(self)
	# An idle editor must not redraw.
	if before != [_points, _colors]:
		queue_redraw()
		_build_mesh()


func _draw() -> void:
	if _points and _points[0] is Vector2:
		draw_multiline_colors(PackedVector2Array(_points), _colors, LINE_WIDTH, true)


static func color_of(channel: int) -> Color:
	if channel >= 0:
		return COLORS[channel % COLORS.size()]
	return IN_EDITOR if Engine.is_editor_hint() else IDLE


## Both ends are Vector2, or both are Vector3.
func line(from: Variant, to: Variant, color: Color) -> void:
	_points.append_array([from, to])
	_colors.append(color)


## A closed line through [param corners].
func outline(corners: Array, color: Color) -> void:
	for index in corners.size():
		line(corners[index - 1], corners[index], color)


func _build_mesh() -> void:
	if _mesh:
		_mesh.clear_surfaces()
	if _points.is_empty() or _points[0] is Vector2:
		return
	if _mesh == null:
		_add_mesh()
	_mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for index in _colors.size():
		_mesh.surface_set_color(_colors[index])
		_add_ribbons(_points[2 * index], _points[2 * index + 1])
	_mesh.surface_end()


## Two crossed ribbons, since a 3D line is only ever one pixel wide.
func _add_ribbons(from: Vector3, to: Vector3) -> void:
	var along := from.direction_to(to)
	var side := along.cross(Vector3.RIGHT if absf(along.y) > 0.9 else Vector3.UP).normalized()
	for across: Vector3 in [side, side.cross(along)]:
		var half := across * RIBBON_WIDTH / 2
		for corner: Vector3 in [
			from - half, from + half, to + half, from - half, to + half, to - half
		]:
			_mesh.surface_add_vertex(corner)


func _add_mesh() -> void:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	_mesh = ImmediateMesh.new()
	var instance := MeshInstance3D.new()
	instance.mesh = _mesh
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)
