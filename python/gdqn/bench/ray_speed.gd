extends Node
## Times gdqn's ray fan and Godot RL Agents' raycast sensor, on the same rays among the same boxes.
## ray_speed.py exports it as a game, and runs that with [code]-- --time[/code].

const RAYS := 16
const BOXES := 40
## The sensors' reach, in 2D and in 3D. The boxes lie within twice this, and are a fifth as wide.
const REACH_2D := 200.0
const REACH_3D := 10.0
const PLACES := 25
const ROUNDS := 15
const READINGS := 40


func _ready() -> void:
	if "--time" in OS.get_cmdline_user_args():
		seed(0)
		var figures := {"2d": await _compare(false), "3d": await _compare(true)}
		print("@@figures ", JSON.stringify(figures))
	get_tree().quit()


## The mean over several places, at each of which the sensors take turns and keep their best round.
func _compare(is_3d: bool) -> Dictionary:
	for _box in BOXES:
		_add_box(is_3d)
	var body: Node = CharacterBody3D.new() if is_3d else CharacterBody2D.new()
	var ours := _our_sensor(is_3d)
	var theirs := _their_sensor(is_3d)
	body.add_child(ours)
	body.add_child(theirs)
	add_child(body)
	await get_tree().physics_frame
	await get_tree().physics_frame
	var figures := {"gdqn_us": 0.0, "godot_rl_us": 0.0, "hits": 0.0, "largest_difference": 0.0}
	for _place in PLACES:
		body.position = _random_point(is_3d) / 2
		var our_best := INF
		var their_best := INF
		for _round in ROUNDS:
			our_best = minf(our_best, _time(ours.read))
			their_best = minf(their_best, _time(theirs.get_observation))
		figures.gdqn_us += our_best / PLACES
		figures.godot_rl_us += their_best / PLACES
		var our_reading := ours.read()
		var their_reading: Array = theirs.get_observation()
		for ray in RAYS:
			var difference := absf(our_reading[ray] - their_reading[ray])
			figures.largest_difference = maxf(figures.largest_difference, difference)
			figures.hits += float(our_reading[ray] > 0.0) / (RAYS * PLACES)
	return figures


func _time(read: Callable) -> float:
	var start := Time.get_ticks_usec()
	for _reading in READINGS:
		read.call()
	return float(Time.get_ticks_usec() - start) / (READINGS * RAYS)


## Set up as theirs is by default: it sees the bodies on layer 1.
func _our_sensor(is_3d: bool) -> GdqnSensor:
	var fan: GdqnSensor = GdqnRayFan3D.new() if is_3d else GdqnRayFan2D.new()
	fan.ray_count = RAYS
	fan.reach = REACH_3D if is_3d else REACH_2D
	fan.collision_mask = 1
	fan.sees_areas = false
	# Their first ray is half a step past straight behind, and in 3D they face +Z.
	fan.direction = 180.0 / RAYS - (0.0 if is_3d else 180.0)
	return fan


func _their_sensor(is_3d: bool) -> Node:
	var sensor: Node = load("res://theirs/RaycastSensor%dD.gd" % (3 if is_3d else 2)).new()
	sensor.ray_length = REACH_3D if is_3d else REACH_2D
	sensor.cone_width = 360.0
	if is_3d:
		sensor.n_rays_width = RAYS
		sensor.n_rays_height = 1
	else:
		sensor.n_rays = RAYS
	return sensor


func _add_box(is_3d: bool) -> void:
	var box: Node = StaticBody3D.new() if is_3d else StaticBody2D.new()
	var outline: Node = CollisionShape3D.new() if is_3d else CollisionShape2D.new()
	outline.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	outline.shape.size = (Vector3.ONE * REACH_3D if is_3d else Vector2.ONE * REACH_2D) / 5
	box.add_child(outline)
	box.position = _random_point(is_3d)
	add_child(box)


func _random_point(is_3d: bool) -> Variant:
	var point := Vector2(randf_range(-2, 2), randf_range(-2, 2))
	return Vector3(point.x, 0, point.y) * REACH_3D if is_3d else point * REACH_2D
