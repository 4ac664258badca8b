extends "case.gd"
## Each test runs in 2D and in 3D, where a point (x, y) stands for (x, 0, y).

var _is_3d: bool
var _world: Node


func test_rays_sort_hits_by_group_then_layer_then_kind() -> void:
	for is_3d: bool in [false, true]:
		var fan := _mounted(is_3d, GdqnRayFan2D, GdqnRayFan3D)
		fan.ray_count = 4
		fan.reach = 100.0
		fan.direction = 0.0 if is_3d else -90.0
		fan.channel_groups.assign([&"spike"])
		fan.channel_layers = 2
		_box(Vector2(0, -30), true, 2).add_to_group(&"spike")
		_box(Vector2(0, -60))  # Hidden behind the spike.
		_box(Vector2(0, 45))
		# The 2D fan turns clockwise, and the 3D fan anticlockwise.
		_box(Vector2(-55 if is_3d else 55, 0), false, 2)
		_box(Vector2(80 if is_3d else -80, 0), true)
		await _settle()
		_check_inputs(fan, {"spike_0": 0.75, "layer2_1": 0.5, "body_2": 0.6, "area_3": 0.25})
		fan.collision_mask = 1
		fan.sees_areas = false
		_check_inputs(fan, {"body_0": 0.45, "body_2": 0.6})


func test_rays_turn_with_their_body_and_ignore_its_scale() -> void:
	for is_3d: bool in [false, true]:
		var fan := _mounted(is_3d, GdqnRayFan2D, GdqnRayFan3D)
		fan.ray_count = 1
		fan.reach = 100.0
		var body := fan.get_parent().get_parent()
		body.rotation = Vector3(0, PI, 0) if is_3d else PI / 2
		body.scale *= 2
		_box(Vector2(0, 55))
		await _settle()
		_check_inputs(fan, {"body_0": 0.5})
		fan.turns_with_mount = false
		_check_inputs(fan, {})


func test_rays_read_the_layers_of_tiles() -> void:
	var fan := _mounted(false, GdqnRayFan2D, GdqnRayFan3D)
	fan.ray_count = 1
	fan.reach = 100.0
	fan.channel_layers = 4
	var tiles := TileMapLayer.new()
	tiles.tile_set = TileSet.new()
	tiles.tile_set.add_physics_layer()
	tiles.tile_set.set_physics_layer_collision_layer(0, 4)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	tiles.tile_set.add_source(atlas, 0)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	tile.add_collision_polygon(0)
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	tile.set_collision_polygon_points(0, 0, square)
	tiles.set_cell(Vector2i(5, 0), 0, Vector2i.ZERO)
	tiles.position.y = -8
	_world.add_child(tiles)
	await _settle()
	_check_inputs(fan, {"layer3_0": 0.2})


func test_a_grid_marks_each_cell_that_a_thing_overlaps() -> void:
	for is_3d: bool in [false, true]:
		var grid := _mounted(is_3d, GdqnGrid2D, GdqnGrid3D)
		grid.rows = 3
		grid.cell_size = Vector3.ONE * 10 if is_3d else Vector2.ONE * 10
		_box(Vector2(20, -10))
		_box(Vector2(20, -10), true)
		_box(Vector2(-15, 10))
		await _settle()
		_check_inputs(grid, {"body_4_0": 1.0, "area_4_0": 1.0, "body_0_2": 1.0, "body_1_2": 1.0})


func test_the_nearest_members_come_first_and_empty_places_are_zero() -> void:
	for is_3d: bool in [false, true]:
		var nearest := _mounted(is_3d, GdqnNearest2D, GdqnNearest3D)
		nearest.group = &"coin"
		nearest.count = 3
		nearest.half_distance = 50.0
		var body := nearest.get_parent().get_parent()
		body.add_to_group(&"coin")
		body.get_child(0).add_to_group(&"coin")
		for at: Vector2 in [Vector2(-150, 0), Vector2(30, 40), Vector2(1, 1)]:
			_box(at).add_to_group(&"coin")
		_world.get_child(-1).hide()
		var expected := {"0.direction.x": 0.6, "0.nearness": 0.5}
		expected["0.direction.z" if is_3d else "0.direction.y"] = 0.8
		_check_inputs(nearest, expected.merged({"1.direction.x": -1.0, "1.nearness": 0.25}))


func test_sensors_see_only_their_own_copy() -> void:
	var copies := GdqnCopies.new()
	copies.scene = load("res://game/agent/crosser.tscn")
	copies.count = 2
	add_child(copies)
	var homes := copies.find_children("*", "SubViewport", true, false)
	for is_3d: bool in [false, true]:
		var nearest := _mounted(is_3d, GdqnNearest2D, GdqnNearest3D, homes[0])
		nearest.group = &"coin"
		var fan := _mounted(is_3d, GdqnRayFan2D, GdqnRayFan3D, homes[0])
		fan.reach = 100.0
		_mounted(is_3d, GdqnRayFan2D, GdqnRayFan3D, homes[1])
		_box(Vector2(30, 0)).add_to_group(&"coin")
		await _settle()
		_check_inputs(nearest, {})
		_check_inputs(fan, {})
		_world = homes[0]
		_box(Vector2(30, 0)).add_to_group(&"coin")
		await _settle()
		check_near(nearest.read()[0], 1.0)
		check_near(Array(fan.read()).max(), 0.75)


func test_body_state_is_scaled_and_in_the_bodys_own_frame() -> void:
	for is_3d: bool in [false, true]:
		var state := _mounted(is_3d, GdqnBodyState2D, GdqnBodyState3D)
		state.typical_speed = 10.0
		state.typical_distance = 100.0
		state.gives_position = true
		state.properties = ["max_slides"]
		var body := state.get_parent().get_parent()
		body.position.x = 25.0
		body.rotation = Vector3(0, PI, 0) if is_3d else PI
		body.velocity.x = 5.0
		body.max_slides = 3
		_check_inputs(state, {"velocity.x": -0.5, "position.x": 0.25, "max_slides": 3.0})
		check("on_floor" in state.get_input_names())


func test_warnings_name_what_is_wrong() -> void:
	var fan := GdqnRayFan3D.new()
	fan.collision_mask = 0
	add_child(fan)
	var warnings := "\n".join(fan._get_configuration_warnings())
	for words: String in ["no Node3D", "sees nothing", "beneath a GdqnAIController"]:
		check(words in warnings, warnings)
	var state := _mounted(false, GdqnBodyState2D, GdqnBodyState3D)
	check_equal(state._get_configuration_warnings().size(), 0)
	state.properties = ["helth"]
	check("no property 'helth'" in state._get_configuration_warnings()[0])


func test_a_script_that_still_reads_the_real_input_is_named() -> void:
	var jump: Node = _mounted(false, GdqnInputAction, GdqnInputAction)
	jump.actions.assign([&"ui_accept"])
	var counts := []
	for reader: String in ["Input", "GdqnInput.of(self)"]:
		var script := GDScript.new()
		var source := 'extends Node\nfunc f() -> void:\n\t%s.is_action_pressed("ui_accept")'
		script.source_code = source % reader
		script.reload()
		jump.get_parent().get_parent().set_script(script)
		counts.append(jump._get_configuration_warnings().size())
	check_equal(counts, [1, 0])


## A sensor on a character at the origin of a new world, who has a hitbox out to each side.
func _mounted(is_3d: bool, in_2d: GDScript, in_3d: GDScript, home: Node = null) -> Node:
	_is_3d = is_3d
	_world = Node.new()
	(home if home else self).add_child(_world)
	var body: Node = CharacterBody3D.new() if is_3d else CharacterBody2D.new()
	_world.add_child(body)
	if home == null:
		for at: Vector2 in [Vector2(0, 10), Vector2(0, -10)]:
			_box(at, true).reparent(body)
	var controller := GdqnAIController.new()
	var sensor: Node = (in_3d if is_3d else in_2d).new()
	controller.add_child(sensor)
	body.add_child(controller)
	return sensor


## A box of side 10.
func _box(at: Vector2, is_area := false, layers := 1) -> Node:
	var suffix := "3D" if _is_3d else "2D"
	var box: Node = ClassDB.instantiate(("Area" if is_area else "StaticBody") + suffix)
	var outline: Node = ClassDB.instantiate("CollisionShape" + suffix)
	outline.shape = BoxShape3D.new() if _is_3d else RectangleShape2D.new()
	outline.shape.size = Vector3.ONE * 10 if _is_3d else Vector2.ONE * 10
	box.add_child(outline)
	box.collision_layer = layers
	box.position = Vector3(at.x, 0, at.y) if _is_3d else at
	_world.add_child(box)
	return box


func _settle() -> void:
	for _frame in 3:
		await get_tree().physics_frame


## Every input that [param expected] does not name must be 0.
func _check_inputs(sensor: GdqnSensor, expected: Dictionary) -> void:
	var names := sensor.get_input_names()
	var inputs := sensor.read()
	check_equal(inputs.size(), names.size())
	for input_name: String in expected:
		check(input_name in names, "%s is not among %s" % [input_name, names])
	for index in names.size():
		var what := "%s in %s" % [names[index], "3D" if _is_3d else "2D"]
		check_near(inputs[index], expected.get(names[index], 0.0), 1e-3, what)
