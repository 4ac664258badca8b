extends SubViewport
## Draws an agent's world as the game's own camera would, wherever in the game that agent is.

const Whereabouts := preload("whereabouts.gd")
## Where a camera stands if the game has none, and the furthest that one follows from.
const OVERVIEW := Vector3(0, 10, 12)
const FOLLOW_DISTANCE := 25.0
const CAMERA_PROPERTIES: Array[String] = [
	"projection", "keep_aspect", "fov", "size", "near", "far", "cull_mask", "attributes"
]

## Where the agent is in the latest picture, as two fractions of its size. Empty if nowhere.
var mark := []

var _camera := Camera3D.new()
var _borrowed_lights: Array[Light3D] = []
var _borrowed_layers: Array[RID] = []


func _init() -> void:
	render_target_update_mode = UPDATE_DISABLED
	size_2d_override_stretch = true
	gui_disable_input = true
	_camera.set("physics_interpolation_mode", 2)  # Off, in the versions that have it.
	add_child(_camera)


## [param longest_side] is in pixels.
func take(agent: Node, longest_side: int) -> Image:
	var where := Whereabouts.new(agent)
	var window := get_tree().root
	var view := window.get_visible_rect().size
	size = (view * longest_side / maxf(view.x, view.y)).round()
	size_2d_override = view
	canvas_item_default_texture_filter = window.canvas_item_default_texture_filter
	mark = []
	var revealed := where.reveal_area()
	# Godot tells the renderer of a move only at the end of the frame.
	where.viewport.propagate_call(&"force_update_transform")
	_aim_2d(where, view)
	_aim_3d(where, view)
	render_target_update_mode = UPDATE_ONCE
	RenderingServer.force_draw(false)
	var picture := get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	_give_back()
	for node in revealed:
		node.visible = false
	return picture


func _aim_2d(where: Whereabouts, view: Vector2) -> void:
	if world_2d != where.viewport.find_world_2d():
		world_2d = where.viewport.find_world_2d()
	var current := where.viewport.get_camera_2d()
	var camera: Camera2D = where.camera("Camera2D", current)
	var to_screen := where.viewport.canvas_transform
	if camera and camera != current:
		to_screen = _view_of(camera, view)
	elif camera:
		camera.force_update_scroll()
		to_screen = where.viewport.canvas_transform
	elif where.body is Node2D and where.viewport.get_parent() is not SubViewportContainer:
		to_screen = get_tree().root.canvas_transform
	if where.area is Node2D:
		var corner := to_screen.affine_inverse() * (view / 2 if camera else Vector2.ZERO)
		to_screen = to_screen.translated_local(-where.shift(camera, corner.distance_to))
	if where.body is Node2D and where.has_own_place():
		var at: Vector2 = to_screen * where.body.global_position
		if not Rect2(Vector2.ZERO, view).has_point(at):
			to_screen = to_screen.translated(view / 2 - at)
			at = view / 2
		mark = [at.x / view.x, at.y / view.y]
	canvas_transform = to_screen
	for layer: CanvasLayer in where.nodes("CanvasLayer"):
		_borrow_layer(layer)


## What a camera that is not the current one would show.
func _view_of(camera: Camera2D, view: Vector2) -> Transform2D:
	var extent := view / camera.zoom
	var is_centered := camera.anchor_mode == Camera2D.ANCHOR_MODE_DRAG_CENTER
	var corner := camera.global_position - (extent / 2 if is_centered else Vector2.ZERO)
	corner = corner.min(Vector2(camera.limit_right, camera.limit_bottom) - extent)
	corner = corner.max(Vector2(camera.limit_left, camera.limit_top))
	return Transform2D(0, camera.zoom, 0, -(corner + camera.offset) * camera.zoom)


func _aim_3d(where: Whereabouts, view: Vector2) -> void:
	var window := get_tree().root
	var camera: Camera3D = where.camera("Camera3D", where.viewport.get_camera_3d())
	# A training scene often hides its other areas in bare viewports, with no camera or light.
	camera = camera if camera else window.get_camera_3d()
	disable_3d = camera == null and where.body is not Node3D
	if disable_3d:
		return
	if world_3d != where.viewport.find_world_3d():
		world_3d = where.viewport.find_world_3d()
	_copy_camera(camera)
	if world_3d != window.find_world_3d() and not where.nodes("Light3D"):
		_borrow_lighting(window)
	if where.area is Node3D:
		_camera.global_position += where.shift(camera, _angle_to)
	if where.body is Node3D and where.has_own_place():
		var at: Vector3 = where.body.global_position
		if not _camera.is_position_in_frustum(at):
			var distance := minf(_camera.global_position.distance_to(at), FOLLOW_DISTANCE)
			_camera.global_position = at + _camera.global_basis.z * distance
		var on_screen := _camera.unproject_position(at) / view
		mark = [on_screen.x, on_screen.y]
	_camera.force_update_transform()


func _copy_camera(camera: Camera3D) -> void:
	_camera.make_current()
	if camera == null:
		_camera.look_at_from_position(OVERVIEW, Vector3.ZERO)
		return
	for property in CAMERA_PROPERTIES:
		_camera.set(property, camera.get(property))
	_camera.environment = camera.environment
	_camera.global_transform = camera.get_camera_transform()


func _angle_to(point: Vector3) -> float:
	return (point - _camera.global_position).angle_to(-_camera.global_basis.z)


func _borrow_lighting(window: Window) -> void:
	if _camera.environment == null and world_3d.environment == null:
		_camera.environment = window.find_world_3d().environment
	for light: Light3D in window.find_children("*", "Light3D", true, false):
		if light.get_viewport() == window and light.is_visible_in_tree():
			_borrowed_lights.append(_copy_light(light))


## Without its script or its children, which would become part of the game.
func _copy_light(light: Light3D) -> Light3D:
	var copy: Light3D = ClassDB.instantiate(light.get_class())
	for property in ClassDB.class_get_property_list(light.get_class()):
		if property["usage"] & PROPERTY_USAGE_STORAGE:
			copy.set(property["name"], light.get(property["name"]))
	copy.transform = light.global_transform
	add_child(copy)
	copy.force_update_transform()
	return copy


## A layer, such as a background or the score, belongs to a viewport and not to its world.
func _borrow_layer(layer: CanvasLayer) -> void:
	var canvas := layer.get_canvas()
	var placement := layer.transform
	if layer.follow_viewport_enabled:
		placement = canvas_transform * placement
	RenderingServer.viewport_attach_canvas(get_viewport_rid(), canvas)
	RenderingServer.viewport_set_canvas_transform(get_viewport_rid(), canvas, placement)
	RenderingServer.viewport_set_canvas_stacking(
		get_viewport_rid(), canvas, layer.layer, layer.get_index()
	)
	_borrowed_layers.append(canvas)


func _give_back() -> void:
	for light in _borrowed_lights:
		light.free()
	for canvas in _borrowed_layers:
		RenderingServer.viewport_remove_canvas(get_viewport_rid(), canvas)
	_borrowed_lights.clear()
	_borrowed_layers.clear()
