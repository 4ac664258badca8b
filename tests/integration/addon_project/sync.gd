extends Node
## Has the outside of a Godot RL Agents Sync node, and records whether it was allowed to run.

enum ControlModes { HUMAN, TRAINING, ONNX_INFERENCE }

@export var control_mode := ControlModes.TRAINING
@export var action_repeat := 3
@export var speed_up := 2.0

var has_run := false


func _ready() -> void:
	await get_parent().ready
	connect_to_server()


func _physics_process(_delta: float) -> void:
	has_run = true


func connect_to_server() -> void:
	has_run = true
