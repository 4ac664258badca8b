extends Area2D
## A blade that swings to each side of where it is placed.

@export var swing := Vector2(90, 0)
@export_range(0.5, 10.0, 0.1, "suffix:s") var period := 2.4

## The agent's sensor reads it.
var velocity := Vector2.ZERO

var _phase := randf() * TAU

@onready var _middle := position
@onready var _blade: Node2D = $Blade


func _physics_process(delta: float) -> void:
	_phase += TAU * delta / period
	position = _middle + swing * sin(_phase)
	velocity = swing * cos(_phase) * TAU / period
	_blade.rotation = _phase * 4
