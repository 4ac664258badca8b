extends Node
## Takes pictures of a game for gdqn. It is added from outside, and needs no addon.
##
## gdqn writes an order into a folder, and has the game call notify_property_list_changed() on an
## agent. Every node has that method, and Godot RL Agents' Sync node can call it too. The game is
## waiting for its actions then, so the picture shows the moment of the decision.

const Lens := preload("lens.gd")
const ARGUMENT := "--gdqn_viewfinder="
const SEED_ARGUMENT := "--env_seed="
const WEBP_QUALITY := 0.72
## A turn-based game draws between turns. It gets these frames, sped up to end its animations.
const SETTLE_FRAMES := 3
const SETTLE_SPEED := 20.0

var _folder := ""
var _lens: Lens
## The number of the latest order, and how many of a stock game's agents have been called for it.
var _order_number := -1
var _called := 0
## Orders that take more than a moment: an agent's id, then the order.
var _watches := {}


func _enter_tree() -> void:
	for argument in OS.get_cmdline_args():
		if argument.begins_with(ARGUMENT):
			_folder = argument.trim_prefix(ARGUMENT).uri_decode()
		elif argument.begins_with(SEED_ARGUMENT):
			# A Sync node seeds the game only once it is ready, and an episode must repeat.
			seed(int(argument.trim_prefix(SEED_ARGUMENT)))
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = 1_000_000
	get_tree().node_added.connect(_on_node_added)
	_lens = Lens.new()
	add_child(_lens)


func _ready() -> void:
	get_window().title = "gdqn is taking pictures"
	get_window().gui_disable_input = true
	if not RenderingServer.render_loop_enabled:  # Only the lens needs to be drawn.
		var window := get_window().get_viewport_rid()
		RenderingServer.viewport_set_update_mode(window, RenderingServer.VIEWPORT_UPDATE_DISABLED)


func _process(_delta: float) -> void:
	for id: int in _watches.keys():
		var order: Dictionary = _watches[id]
		var agent: Node = instance_from_id(id)
		if agent and not agent.is_inside_tree():
			agent = null
		if order["kind"] == "clip":
			_add_to_clip(agent, order)
		elif agent and FileAccess.file_exists(order["file"]) and not _is_done(agent):
			_save(agent, order, order["file"])
		else:
			_watches.erase(id)


func _on_node_added(node: Node) -> void:
	var on_called := _on_called.bind(node)
	if node.has_method(&"get_obs") and not node.property_list_changed.is_connected(on_called):
		node.property_list_changed.connect(on_called)
		_reveal_2d_area.call_deferred(node.get_instance_id())


## A hidden 2D node is never painted, so it cannot be shown for just the moment of a picture.
func _reveal_2d_area(id: int) -> void:
	var agent: Node = instance_from_id(id)
	if agent and agent.is_inside_tree():
		var where := Lens.Whereabouts.new(agent)
		if where.area is Node2D:
			where.reveal_area()


func _on_called(agent: Node) -> void:
	var path := _folder.path_join("order.json")
	if not FileAccess.file_exists(path):
		return
	var order: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	if not _is_meant(agent, order):
		return
	if order["kind"] == "turn":
		await _settle()
	if order["kind"] != "clip":
		_save(agent, order, order["file"])
	if order["kind"] in ["ending", "clip"]:
		_watches[agent.get_instance_id()] = order.merged({"frames": 0})


## A Sync node calls all of its agents in turn, also those that are not in training.
func _is_meant(agent: Node, order: Dictionary) -> bool:
	if order["position"] == null:
		return true
	if _order_number != int(order["number"]):
		_order_number = int(order["number"])
		_called = 0
	var modes: Dictionary = agent.get("ControlModes") if "ControlModes" in agent else {}
	if modes.has("TRAINING") and agent.control_mode != modes["TRAINING"]:
		return false
	_called += 1
	return _called == int(order["position"]) + 1


func _is_done(agent: Node) -> bool:
	return agent.has_method(&"get_done") and agent.get_done()


func _settle() -> void:
	var speed := Engine.time_scale
	Engine.time_scale = SETTLE_SPEED
	for _frame in SETTLE_FRAMES:
		await get_tree().process_frame
	Engine.time_scale = speed


## Once its agent has left the game, a clip follows the first that remains.
func _add_to_clip(agent: Node, order: Dictionary) -> void:
	order["frames"] += 1
	var every := int(order["every"])
	agent = agent if agent else get_tree().get_first_node_in_group(&"AGENT")
	if agent and order["frames"] % every == 0:
		_save(agent, order, order["file"].path_join("%06d.png" % (order["frames"] / every)))


## The picture gets its name last, so whoever finds it finds it whole, with its mark beside it.
func _save(agent: Node, order: Dictionary, path: String) -> void:
	var picture := _lens.take(agent, int(order["width"]))
	var partial := path + ".partial"
	if path.ends_with(".png"):
		picture.save_png(partial)
	else:
		picture.save_webp(partial, true, WEBP_QUALITY)
		var file := FileAccess.open(path + ".json", FileAccess.WRITE)
		file.store_string(JSON.stringify(_lens.mark))
		file.close()
	DirAccess.rename_absolute(partial, path)
