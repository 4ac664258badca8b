class_name GdqnRig
extends RefCounted
## What is set up around a [GdqnAIController] in the inspector: the sensors and input actions
## beneath it, its parent's starting place, and its time limit.

const KEY := "obs"

var input := GdqnInput.new()

var _controller: Node
var _sensors: Array[GdqnSensor] = []
var _input_actions: Array[GdqnInputAction] = []
var _is_gathered := false
## The parent's first Transform2D or Transform3D.
var _start: Variant = null
var _clock: Timer


func _init(controller: Node) -> void:
	_controller = controller


## The controller that [param node] is beneath, or null.
static func controller_above(node: Node) -> Node:
	var parent := node.get_parent()
	return parent if parent == null or parent is GdqnAIController else controller_above(parent)


func enter_tree() -> void:
	# Deferred, since a spawner may place the parent after it has added it.
	_note_start.call_deferred()
	if _controller.max_episode_seconds > 0 and _clock == null:
		_clock = Timer.new()
		_clock.process_callback = Timer.TIMER_PROCESS_PHYSICS
		_clock.wait_time = _controller.max_episode_seconds
		_clock.autostart = true
		_clock.timeout.connect(_on_timeout)
		_controller.add_child(_clock, false, Node.INTERNAL_MODE_BACK)


## Call it when a sensor or an input action comes or goes.
func forget_nodes() -> void:
	_is_gathered = false


## In the order of the scene tree.
func sensors() -> Array[GdqnSensor]:
	_gather()
	return _sensors


func input_actions() -> Array[GdqnInputAction]:
	_gather()
	return _input_actions


func observation() -> Dictionary:
	var inputs := PackedFloat32Array()
	for sensor in sensors():
		inputs.append_array(sensor.read())
	return {KEY: inputs} if _sensors else {}


## Inputs that the controller adds to the sensors' are named after their key.
func observation_names() -> PackedStringArray:
	var names := PackedStringArray()
	if sensors().is_empty():
		return names
	var sensed := PackedStringArray()
	for sensor in _sensors:
		for input_name in sensor.get_input_names():
			sensed.append("%s.%s" % [sensor.name.to_snake_case(), input_name])
	var observed: Dictionary = _controller.get_obs()
	var keys := PackedStringArray(observed.keys())
	keys.sort()
	for key in keys:
		var count := GdqnObservationLayout.numbers(observed[key]).size()
		for index in count:
			if key == KEY and index < sensed.size():
				names.append(sensed[index])
			else:
				names.append(key if count == 1 else "%s[%d]" % [key, index])
	return names


func action_space() -> Dictionary:
	var space := {}
	for input_action in input_actions():
		var names := input_action.choice_names()
		space[input_action.key] = {"size": names.size(), "action_type": "discrete", "names": names}
	return space


func act(action: Dictionary) -> void:
	for input_action in input_actions():
		input_action.choose(int(action[input_action.key]), input)


func restart_clock() -> void:
	if _clock and _clock.is_inside_tree():
		_clock.start(_controller.max_episode_seconds)


func return_to_start() -> void:
	_note_start()
	var body := _controller.get_parent()
	if _start == null:
		push_error("return_to_start() needs a Node2D or Node3D as the parent of %s." % _controller)
		return
	body.transform = _start
	for property: StringName in [&"velocity", &"linear_velocity", &"angular_velocity"]:
		if body.get(property) != null:
			body.set(property, body.get(property) * 0)
	# A rigid body takes its place from the physics server, which would undo the move.
	if body is RigidBody2D or body is RigidBody3D:
		var server: Object = PhysicsServer2D if body is RigidBody2D else PhysicsServer3D
		var state := PhysicsServer2D.BODY_STATE_TRANSFORM  # It has the same value in 3D.
		server.body_set_state(body.get_rid(), state, body.global_transform)
	body.reset_physics_interpolation()


func _on_timeout() -> void:
	var is_person_playing := not input_actions().is_empty() and not input.is_driven
	if not is_person_playing:
		_controller.end_episode("timeout", false, true)


func _note_start() -> void:
	if _start == null and is_instance_valid(_controller):
		var body := _controller.get_parent()
		_start = body.transform if body is Node2D or body is Node3D else null


func _gather() -> void:
	if _is_gathered:
		return
	_is_gathered = true
	var own := _controller.find_children("*", "Node", true, false).filter(
		func(node: Node) -> bool: return controller_above(node) == _controller
	)
	_sensors.assign(own.filter(func(node: Node) -> bool: return node is GdqnSensor))
	_input_actions.assign(own.filter(func(node: Node) -> bool: return node is GdqnInputAction))
