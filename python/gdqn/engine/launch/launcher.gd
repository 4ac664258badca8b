extends Node
## The last autoload in gdqn's copy of a project. It makes any scene ready for a trainer.
##
## It uses only what every version of the addon has.

## After this many frames with no agent, a link is added anyway, so that the trainer hears why.
const PATIENCE := 60
const ONNX_AGENT := (
	"An AIController plays an ONNX model, which needs .NET. Set its Control Mode to Training, or "
	+ "choose another scene."
)

var _has_link := false
var _frames := 0


func _enter_tree() -> void:
	seed(int(GdqnArguments.parse().get("env_seed", 0)))
	_keep_view_size()
	process_mode = Node.PROCESS_MODE_ALWAYS
	get_tree().node_added.connect(_on_node_added)
	for node in get_tree().root.find_children("*", "", true, false):
		if node.is_inside_tree():  # It belongs to an earlier autoload.
			_on_node_added(node)
	if GdqnArguments.parse().has("gdqn_viewfinder"):
		add_child(load(get_script().resource_path.get_base_dir().path_join("viewfinder.gd")).new())


func _process(_delta: float) -> void:
	_frames += 1
	if not _has_link and (get_tree().has_group(GdqnAgentGroup.GROUP) or _frames > PATIENCE):
		add_child(GdqnTrainerLink.new())
	if _has_link:
		get_tree().node_added.disconnect(_on_node_added)
		set_process(false)


## A headless window is 64 pixels wide, and a game may place things by its viewport's size.
func _keep_view_size() -> void:
	var window := get_tree().root
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_KEEP
	if window.content_scale_mode == Window.CONTENT_SCALE_MODE_DISABLED:
		window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS


func _on_node_added(node: Node) -> void:
	if node is GdqnTrainerLink:
		_has_link = true
	elif node.has_method(&"connect_to_server") and "action_repeat" in node:
		# A Godot RL Agents Sync node, which may have been saved in a mode for playing.
		_has_link = true
		node.set("onnx_model_path", "")
		if "ControlModes" in node:
			node.control_mode = node.get("ControlModes")["TRAINING"]
	elif node.has_method(&"get_obs") and _is_in_onnx_mode(node):
		push_error(ONNX_AGENT)
		get_tree().quit(1)


func _is_in_onnx_mode(agent: Node) -> bool:
	var modes: Dictionary = agent.get("ControlModes") if "ControlModes" in agent else {}
	return modes.has("ONNX_INFERENCE") and agent.control_mode == modes["ONNX_INFERENCE"]
