@tool
@icon("../icons/body_state_3d.svg")
class_name GdqnBodyState3D
extends "res://addons/gdqn/sensors/body_state.gd"
## The state of the body that it sits on: its velocity, whether it is on the floor, and more.

## The speed that gives an input of 1.
@export_range(0.1, 25, 0.1, "or_greater", "suffix:m/s") var typical_speed := 5.0
## The position that gives an input of 1.
@export_range(0.1, 100, 0.1, "or_greater", "suffix:m") var typical_distance := 20.0


func _init() -> void:
	_is_3d = true


func _typical_speed() -> float:
	return typical_speed


func _typical_distance() -> float:
	return typical_distance
