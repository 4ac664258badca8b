extends Node
## Has the outline of Godot RL Agents' Sync node. Each one that starts is in the group "rules".

enum ControlModes { HUMAN, TRAINING }

@export var control_mode := ControlModes.HUMAN
@export var action_repeat := 8
@export var speed_up := 1.0


func _ready() -> void:
	await get_parent().ready
	if control_mode == ControlModes.TRAINING:
		connect_to_server()


func connect_to_server() -> void:
	var mark := Node.new()
	mark.add_to_group("rules")
	Rules.add_child(mark)
