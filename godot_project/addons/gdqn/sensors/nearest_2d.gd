@tool
@icon("../icons/nearest_2d.svg")
class_name GdqnNearest2D
extends "res://addons/gdqn/sensors/nearest.gd"
## The direction and nearness of a group's nearest members, such as a goal or the enemies, at
## any distance and through walls.

## Nearness is 1 at the sensor, one half at this distance, and falls towards 0 beyond it.
@export_range(1, 2000, 1, "or_greater", "suffix:px") var half_distance := 300.0


func _half_distance() -> float:
	return half_distance
