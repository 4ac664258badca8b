@tool
@icon("icons/input_action.svg")
class_name GdqnInputAction
extends "res://addons/gdqn/rig_node.gd"
## Lets the agent press one of some InputMap actions, or none. Add one for each thing that can be
## done at the same time, such as "Move" with left and right, and "Jump".
##
## The character's script reads them through [GdqnInput].

const NO_CHOICE := -1
## Finds a script that asks the real input, or an input event, about one of the actions.
const REAL_READ := "(?m)^[^#\\n]*(\\bInput\\.(is_action|get_)|\\bevent\\.is_action).*[\"'](%s)[\"']"

## Actions from Project Settings > Input Map. The agent holds its choice until its next decision.
@export var actions: Array[StringName] = []
## Whether the agent may press none of them.
@export var allow_none := true

## Its key in the action space.
var key: String:
	get:
		return name.to_snake_case()

var _input_of_agent: GdqnInput
var _next_choice := NO_CHOICE


func _ready() -> void:
	if not Engine.is_editor_hint():
		process_physics_priority = -1_000_000  # Ahead of every script that reads the input.


## A decision comes after the characters have moved, so its press belongs to the next frame.
func _physics_process(_delta: float) -> void:
	if _next_choice == NO_CHOICE:
		return
	var chosen := _next_choice - int(allow_none)
	_next_choice = NO_CHOICE
	for index in actions.size():
		if index == chosen:
			_input_of_agent.press(actions[index])
		else:
			_input_of_agent.release(actions[index])


func _validate_property(property: Dictionary) -> void:
	if property["name"] == "actions" and Engine.is_editor_hint():
		var known := ",".join(_project_actions())
		property["hint"] = PROPERTY_HINT_TYPE_STRING
		property["hint_string"] = "%d/%d:%s" % [TYPE_STRING_NAME, PROPERTY_HINT_ENUM, known]


func choice_names() -> Array:
	var names := ["none"] if allow_none else []
	for action in actions:
		names.append(String(action))
	return names


## Presses the choice with this index in [method choice_names] on [param input].
func choose(choice: int, input: GdqnInput) -> void:
	input.is_driven = true
	_input_of_agent = input
	_next_choice = choice


func _find_problems() -> PackedStringArray:
	var problems := PackedStringArray()
	if choice_names().size() < 2:
		problems.append("The agent has nothing to choose between. Add to Actions.")
	for action in actions:
		if not ProjectSettings.has_setting("input/" + action):
			problems.append("'%s' is no action. Add it in Project Settings > Input Map." % action)
	var controller := GdqnRig.controller_above(self)
	if problems or controller == null or controller.get_parent() == null:
		return problems
	var character := controller.get_parent()
	var real_read := RegEx.create_from_string(REAL_READ % ("\\Q%s\\E" % "\\E|\\Q".join(actions)))
	for node: Node in [character] + character.find_children("*", "Node", true, false):
		var script: Script = node.get_script()
		if script and real_read.search(script.source_code):
			var advice := (
				"%s reads the real input, which an agent does not press. Add the line\n"
				+ "@onready var input := GdqnInput.of(self)\nand read input.is_action_pressed() "
				+ "and the like, in place of Input or an event."
			)
			problems.append(advice % script.resource_path.get_file())
	return problems


## The project's own actions first. In the editor, InputMap holds the editor's.
static func _project_actions() -> PackedStringArray:
	var own := PackedStringArray()
	var built_in := PackedStringArray()
	for setting in ProjectSettings.get_property_list():
		var setting_name: String = setting["name"]
		if setting_name.begins_with("input/ui_"):
			built_in.append(setting_name.trim_prefix("input/"))
		elif setting_name.begins_with("input/"):
			own.append(setting_name.trim_prefix("input/"))
	return own + built_in
