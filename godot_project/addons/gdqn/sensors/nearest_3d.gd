@tool
@icon("../icons/nearest_3d.svg")
class_name GdqnNearest3D
extends "res://addons/gdqn/sensors/nearest.gd"
## The direction and nearness of a group's nearest members, such as a goal or the enemies, at
## any distance and through walls.

## Nearness is 1 at the sensor, one half at this distance, and falls towards 0 beyond it.
@export_range(0.1, 100, 0.1, "or_greater", "suffix:m") var half_distance := 5.0


func _init() -> void:
	_is_3d = true


func _half_distance() -> float:
	return half_distance
