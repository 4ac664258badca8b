@tool
@icon("../icons/ray_fan_2d.svg")
class_name GdqnRayFan2D
extends "res://addons/gdqn/sensors/ray_fan.gd"
## A fan of rays. Each gives the nearness of the first thing that it hits, in that thing's
## channel: 1 at the sensor, falling to 0 at [member reach].

## How far a ray sees.
@export_range(1, 2000, 1, "or_greater", "suffix:px") var reach := 300.0:
	set(value):
		reach = value
		_reconfigure()
## Where the middle of the fan points: 0 is right, and 90 is down.
@export_range(-180, 180, 1, "degrees") var direction := 0.0:
	set(value):
		direction = value
		_reconfigure()

var _ends := PackedVector2Array()


# The 2D and the 3D fan each have this loop, since typed calls are what make it cheap.
func read() -> PackedFloat32Array:
	if not _is_ready_to_sense():
		return _zeros()
	var caster: RayCast2D = _caster
	var frame: Transform2D = _frame()
	var origin := frame.origin
	caster.set_transform(frame)
	var inputs := _blank.duplicate()
	var ray := 0
	for end in _ends:
		caster.set_target_position(end)
		caster.force_raycast_update()
		if caster.is_colliding():
			var nearness := 1.0 - origin.distance_to(caster.get_collision_point()) / reach
			if _has_one_channel:
				inputs[ray] = nearness
			else:
				var channel := _channel_of(caster.get_collider(), caster.get_collider_rid())
				if channel != NO_CHANNEL:
					inputs[channel * _ends.size() + ray] = nearness
		ray += 1
	return inputs


func _configure() -> void:
	super()
	_ends = _ray_ends()


func _ray_ends() -> Array:
	var ends := []
	for angle in _angles(ray_count, spread, direction):
		ends.append(Vector2.from_angle(angle) * reach)
	return ends
