@tool
@icon("../icons/body_state_2d.svg")
class_name GdqnBodyState2D
extends "res://addons/gdqn/sensors/body_state.gd"
## The state of the body that it sits on: its velocity, whether it is on the floor, and more.

## The speed that gives an input of 1.
@export_range(0.1, 1500, 0.1, "or_greater", "suffix:px/s") var typical_speed := 300.0
## The position that gives an input of 1.
@export_range(0.1, 5000, 0.1, "or_greater", "suffix:px") var typical_distance := 1000.0


func _typical_speed() -> float:
	return typical_speed


func _typical_distance() -> float:
	return typical_distance
