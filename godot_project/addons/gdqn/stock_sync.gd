class_name GdqnStockSync
extends RefCounted
## Takes over from a Godot RL Agents Sync node, in any mode, while the game runs.
##
## Left alone, that node would dial a trainer, need .NET, or hand the agents to the keyboard. It
## gets a script that extends its own and starts nothing, so code that reads it keeps working.

## What the node's script becomes. Its signal keeps decisions at the point of the physics frame
## at which they were made in training.
const STAND_IN := """extends "%s"
signal gdqn_ticked
func _ready() -> void:
	pass
func _physics_process(_delta: float) -> void:
	gdqn_ticked.emit()
"""
## Sync sets this physics rate, whatever the project's is.
const TICKS_PER_SECOND := 60


## The Sync node nearest to [param start], whether or not it has entered the tree yet; else null.
static func find(start: Node) -> Node:
	for node in start.find_children("*", "Node", true, false):
		if node.has_method(&"connect_to_server") and "action_repeat" in node:
			return node
	return find(start.get_parent()) if start.get_parent() else null


## Returns the signal that [param sync] then emits on each physics frame.
static func take_over(sync: Node) -> Signal:
	if not sync.has_signal(&"gdqn_ticked"):
		_replace_script(sync)
		# In training mode, speed_up is meant for training only.
		var is_for_play := mode_of(sync) in ["HUMAN", "ONNX_INFERENCE"]
		var speed: float = sync.speed_up if is_for_play and sync.speed_up > 0 else 1.0
		Engine.physics_ticks_per_second = maxi(1, roundi(speed * TICKS_PER_SECOND))
		Engine.time_scale = float(Engine.physics_ticks_per_second) / TICKS_PER_SECOND
		set_to_inference(sync)
	return Signal(sync, &"gdqn_ticked")


## The name of a stock node's control mode; empty for a node that has none.
static func mode_of(node: Node) -> String:
	var mode: Variant = _modes(node).find_key(node.get("control_mode"))
	return "" if mode == null else mode


## Games read the mode to choose between the keyboard and the model.
static func set_to_inference(node: Node) -> void:
	if _modes(node).has("ONNX_INFERENCE"):
		node.control_mode = _modes(node)["ONNX_INFERENCE"]


## Keeps a Sync node that has not started yet from training [param agent].
static func keep_from_training(agent: Node) -> void:
	if _modes(agent).has("HUMAN"):
		agent.control_mode = _modes(agent)["HUMAN"]


static func _modes(node: Node) -> Dictionary:
	return node.get("ControlModes") if "ControlModes" in node else {}


static func _replace_script(sync: Node) -> void:
	var values := {}
	for property in sync.get_property_list():
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			values[property["name"]] = sync.get(property["name"])
	var script := GDScript.new()
	script.source_code = STAND_IN % sync.get_script().resource_path
	script.reload()
	sync.set_script(script)
	for key: String in values:
		sync.set(key, values[key])
	if sync.is_node_ready():  # It pauses the tree for a second, and can no longer end that pause.
		sync.get_tree().paused = false
