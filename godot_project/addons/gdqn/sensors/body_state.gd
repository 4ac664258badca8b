@tool
extends "res://addons/gdqn/sensors/mounted_sensor.gd"
## What the 2D and the 3D body state share.

## The line that it draws is the way that the body would go in this time.
const DRAWN_SECONDS := 0.25

## The body's velocity, along the sensor's axes.
@export var gives_velocity := true
## Whether a CharacterBody is on the floor.
@export var gives_on_floor := true
## Whether a CharacterBody touches a wall.
@export var gives_on_wall := false
## Its place in its parent. This lets an agent learn one level by heart.
@export var gives_position := false
## Which way it faces in the world, and in 3D which way is its top.
@export var gives_rotation := false
## How fast a RigidBody turns, in turns a second.
@export var gives_spin := false
## More properties of the body, such as "health". Each holds a number, a boolean or a vector.
@export var properties: PackedStringArray = []


func get_input_names() -> PackedStringArray:
	var names := PackedStringArray()
	var state := _state()
	for title: String in state:
		var width := GdqnObservationLayout.numbers(state[title]).size()
		for index in width:
			if width == 1:
				names.append(title)
			elif typeof(state[title]) < TYPE_ARRAY and width <= 3:
				names.append("%s.%s" % [title, "xyz"[index]])
			else:
				names.append("%s_%d" % [title, index])
	return names


func read() -> PackedFloat32Array:
	return GdqnObservationLayout.numbers(_state().values())


func draw(lines: GdqnSensorDrawing) -> void:
	if not _is_ready_to_sense():
		return
	var at: Variant = _mount.global_position
	var velocity: Variant = _velocity_of(_mount)
	if Engine.is_editor_hint():  # Nothing moves there, so it shows the scale along its X axis.
		velocity = (_frame().basis.x if _is_3d else _frame().x) * _typical_speed()
	if gives_velocity and velocity:
		lines.line(at, at + velocity * DRAWN_SECONDS, lines.GUIDE)


## The speed and the distance that give an input of 1.
func _typical_speed() -> float:
	return 1.0


func _typical_distance() -> float:
	return 1.0


## Each value by its name. What the body cannot have is left out.
func _state() -> Dictionary:
	var state := {}
	if not _is_ready_to_sense():
		return state
	var velocity: Variant = _velocity_of(_mount)
	if gives_velocity and velocity != null:
		state["velocity"] = _turned_into(_frame(), velocity) / _typical_speed()
	if gives_on_floor and _mount.has_method(&"is_on_floor"):
		state["on_floor"] = _mount.is_on_floor()
	if gives_on_wall and _mount.has_method(&"is_on_wall"):
		state["on_wall"] = _mount.is_on_wall()
	if gives_position:
		state["position"] = _mount.position / _typical_distance()
	if gives_rotation and _is_3d:
		state["facing"] = -_mount.global_basis.z.normalized()
		state["top"] = _mount.global_basis.y.normalized()
	elif gives_rotation:
		state["facing"] = _mount.global_transform.x.normalized()
	if gives_spin and &"angular_velocity" in _mount:
		var spin: Variant = _mount.angular_velocity / TAU
		state["spin"] = _turned_into(_frame(), spin) if _is_3d else spin
	for property in properties:
		state[property] = _mount.get_indexed(property)
	return state


func _find_problems() -> PackedStringArray:
	var problems := super()
	if problems:
		return problems
	var body := _find_mount()
	if gives_velocity and not (_has(body, "velocity") or _has(body, "linear_velocity")):
		problems.append("%s has no velocity. Pick another Mount, or turn that off." % body.name)
	for property in properties:
		if not _has(body, property.get_slice(":", 0)):
			problems.append("%s has no property '%s'. Check its name." % [body.name, property])
	return problems


## In the editor, a node shows only the exported variables of its script.
static func _has(body: Node, property: String) -> bool:
	var script: Script = body.get_script()
	var declared: Array = script.get_script_property_list() if script else []
	return (
		property in body or declared.any(func(x: Dictionary) -> bool: return x["name"] == property)
	)
