@tool
extends "res://addons/gdqn/sensors/physics_sensor.gd"
## What the 2D and the 3D ray fan share.

## How many rays the fan has.
@export_range(1, 64, 1, "or_greater") var ray_count := 12:
	set(value):
		ray_count = value
		_reconfigure()
## The angle from the first ray to the last. At 360 they go all the way round.
@export_range(0, 360, 1, "degrees") var spread := 360.0:
	set(value):
		spread = value
		_reconfigure()

## One RayCast node casts every ray, at under half the cost of [code]intersect_ray()[/code],
## which builds a dictionary for each hit.
var _caster: Node
var _blank := PackedFloat32Array()


func draw(lines: GdqnSensorDrawing) -> void:
	if not _is_ready_to_sense():
		return
	var inputs := _blank if Engine.is_editor_hint() else read()
	var frame: Variant = _frame()
	var ends := _ray_ends()
	for ray in ends.size():
		var channel := _first_channel_at(inputs, ray, ends.size())
		var nearness := 0.0 if channel == NO_CHANNEL else inputs[channel * ends.size() + ray]
		lines.line(frame.origin, frame * (ends[ray] * (1.0 - nearness)), lines.color_of(channel))


## The end of each ray, in the sensor's frame.
func _ray_ends() -> Array:
	return []


func _place_names() -> PackedStringArray:
	return PackedStringArray(range(_ray_ends().size()))


func _configure() -> void:
	super()
	_blank = _zeros()
	if _caster == null:
		_caster = RayCast3D.new() if _is_3d else RayCast2D.new()
		_caster.enabled = false
		_caster.visible = false
		add_child(_caster, false, INTERNAL_MODE_BACK)
	_caster.collision_mask = collision_mask
	_caster.collide_with_bodies = sees_bodies
	_caster.collide_with_areas = sees_areas
	_caster.clear_exceptions()
	for rid in _own_colliders():
		_caster.add_exception_rid(rid)


## [param count] angles in radians, over [param span] degrees around [param middle].
static func _angles(count: int, span: float, middle: float) -> PackedFloat32Array:
	var angles := PackedFloat32Array()
	for index in count:
		var degrees := middle
		if span >= 360.0:
			degrees += 360.0 * index / count
		elif count > 1:
			degrees += span * (float(index) / (count - 1) - 0.5)
		angles.append(deg_to_rad(degrees))
	return angles
