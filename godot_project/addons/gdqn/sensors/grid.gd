@tool
extends "res://addons/gdqn/sensors/physics_sensor.gd"
## What the 2D and the 3D grid share.

## How many overlapping shapes one cell can tell apart.
const MAX_SHAPES := 16
## A cell is this much of its full size, so that a tile beside it does not count.
const CELL_SHARE := 0.96

## Cells from left to right.
@export_range(1, 32, 1, "or_greater") var columns := 5:
	set(value):
		columns = value
		_reconfigure()
## Cells from top to bottom, or in 3D from front to back.
@export_range(1, 32, 1, "or_greater") var rows := 5:
	set(value):
		rows = value
		_reconfigure()

var _query: RefCounted
var _centers := []


func read() -> PackedFloat32Array:
	if not _is_ready_to_sense():
		return _zeros()
	var inputs := PackedFloat32Array()
	inputs.resize(_channel_count * _centers.size())
	var world: Resource = _mount.get_world_3d() if _is_3d else _mount.get_world_2d()
	var space: Object = world.direct_space_state
	var frame: Variant = _frame()
	for cell in _centers.size():
		_query.transform = frame.translated_local(_centers[cell])
		for hit: Dictionary in space.intersect_shape(_query, MAX_SHAPES):
			var channel := _channel_of(hit["collider"], hit["rid"])
			if channel != NO_CHANNEL:
				inputs[channel * _centers.size() + cell] = 1.0
	return inputs


func draw(lines: GdqnSensorDrawing) -> void:
	if not _is_ready_to_sense():
		return
	var inputs := _zeros() if Engine.is_editor_hint() else read()
	var frame: Variant = _frame()
	for cell in _centers.size():
		var corners := []
		for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
			corners.append(frame * (_centers[cell] + _on_grid(corner * CELL_SHARE / 2)))
		lines.outline(corners, lines.color_of(_first_channel_at(inputs, cell, _centers.size())))


## The point that is this many columns and rows from the grid's middle.
func _on_grid(_cells: Vector2) -> Variant:
	return null


func _cell_shape() -> Resource:
	return null


func _place_names() -> PackedStringArray:
	var names := PackedStringArray()
	for row in rows:
		for column in columns:
			names.append("%d_%d" % [column, row])
	return names


func _configure() -> void:
	super()
	_centers.clear()
	for row in rows:
		for column in columns:
			_centers.append(_on_grid(Vector2(column, row) - Vector2(columns - 1, rows - 1) / 2))
	_query = PhysicsShapeQueryParameters3D.new() if _is_3d else PhysicsShapeQueryParameters2D.new()
	_query.shape = _cell_shape()
	_query.collision_mask = collision_mask
	_query.collide_with_bodies = sees_bodies
	_query.collide_with_areas = sees_areas
	_query.exclude = _own_colliders()
