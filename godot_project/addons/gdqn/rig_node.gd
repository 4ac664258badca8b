@tool
extends Node
## What sensors and input actions share: they belong to the [GdqnAIController] above them.
## Extend it by its full path: with a relative one, Add Child Node hides the class.

const WARNING_SECONDS := 1.0

var _shown_warnings := PackedStringArray()


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		if what == NOTIFICATION_READY:
			_keep_warnings_fresh()
	elif what == NOTIFICATION_ENTER_TREE or what == NOTIFICATION_EXIT_TREE:
		var controller := GdqnRig.controller_above(self)
		if controller:
			controller.get_gdqn_rig().forget_nodes()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := _find_problems()
	if GdqnRig.controller_above(self) == null:
		warnings.append("No agent uses this node. Move it beneath a GdqnAIController.")
	return warnings


## What is wrong with the node's settings, each with its remedy.
func _find_problems() -> PackedStringArray:
	return []


## The warnings depend on other nodes, scripts and project settings, which send no signal.
func _keep_warnings_fresh() -> void:
	var timer := Timer.new()
	timer.timeout.connect(_refresh_warnings)
	add_child(timer, false, INTERNAL_MODE_BACK)
	timer.start(WARNING_SECONDS)


func _refresh_warnings() -> void:
	var warnings := _get_configuration_warnings()
	if warnings != _shown_warnings:
		_shown_warnings = warnings
		update_configuration_warnings()
