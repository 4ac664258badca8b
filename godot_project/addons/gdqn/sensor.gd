@tool
@icon("icons/sensor.svg")
class_name GdqnSensor
extends "res://addons/gdqn/rig_node.gd"
## Gives inputs to the [GdqnAIController] above it. For a sensor of your own, write a
## [code]@tool[/code] script that overrides [method get_input_names] and [method read].

## Whether it draws what it senses in a running game. A [GdqnPolicyPlayer]'s Show Overlay turns
## this on for the agent that it follows.
var is_drawn := false:
	set(value):
		if value and not is_drawn:
			_drawing = GdqnSensorDrawing.new(self)
			add_child(_drawing, false, INTERNAL_MODE_BACK)
		elif is_drawn and not value:
			_drawing.queue_free()
		is_drawn = value

var _drawing: GdqnSensorDrawing


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY and Engine.is_editor_hint():
		is_drawn = true


## A name for each number that [method read] returns.
func get_input_names() -> PackedStringArray:
	return []


## The same count of numbers every time, best between -1 and 1.
func read() -> PackedFloat32Array:
	return []


## Override it to draw the sensor, with [method GdqnSensorDrawing.line].
func draw(_lines: GdqnSensorDrawing) -> void:
	pass
