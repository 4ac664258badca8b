@tool
@icon("../icons/grid_2d.svg")
class_name GdqnGrid2D
extends "res://addons/gdqn/sensors/grid.gd"
## A grid of cells around the sensor. A cell gives 1 in the channel of each thing that
## overlaps it. Unlike a ray, it sees behind things.

## The width and height of one cell.
@export_custom(PROPERTY_HINT_LINK, "suffix:px") var cell_size := Vector2(32, 32):
	set(value):
		cell_size = value
		_reconfigure()


func _on_grid(cells: Vector2) -> Variant:
	return cells * cell_size


func _cell_shape() -> Resource:
	var shape := RectangleShape2D.new()
	shape.size = cell_size.abs() * CELL_SHARE
	return shape
