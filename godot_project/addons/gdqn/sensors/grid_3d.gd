@tool
@icon("../icons/grid_3d.svg")
class_name GdqnGrid3D
extends "res://addons/gdqn/sensors/grid.gd"
## A flat grid of cells around the sensor. A cell gives 1 in the channel of each thing that
## overlaps it. Unlike a ray, it sees behind things.

## The size of one cell. Keep it low enough to clear the floor, unless that should be seen.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var cell_size := Vector3(1, 0.5, 1):
	set(value):
		cell_size = value
		_reconfigure()


func _init() -> void:
	_is_3d = true


func _on_grid(cells: Vector2) -> Variant:
	return Vector3(cells.x, 0.0, cells.y) * cell_size


func _cell_shape() -> Resource:
	var shape := BoxShape3D.new()
	shape.size = cell_size.abs() * CELL_SHARE
	return shape
