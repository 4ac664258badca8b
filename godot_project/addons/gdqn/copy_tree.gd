class_name GdqnCopyTree
extends RefCounted
## The scene tree as one copy of a scene sees it. [method GdqnCopies.tree_of] returns it.
##
## Each member does what [SceneTree]'s of the same name does, within the copy.

## For each group that was asked for: its members, and those by the root of their copy.
static var _everyone := {}
static var _by_root := {}

## Where the copy's scene is. Add a node here to keep it in the copy's world.
var root: Viewport
var current_scene: Node:
	get = get_current_scene

var _tree: SceneTree
var _is_whole_tree: bool
var _scene: Node
var _next_scene: PackedScene


## With no [param viewport], it stands for the whole of [param tree].
func _init(tree: SceneTree, viewport: SubViewport) -> void:
	_tree = tree
	_is_whole_tree = viewport == null
	root = tree.root if _is_whole_tree else viewport
	if viewport:
		viewport.set_meta(GdqnCopies.TREE, self)


## Makes [param scene] the copy's current scene.
func start(scene: Node) -> void:
	_scene = scene
	root.add_child(scene)


func get_root() -> Viewport:
	return root


func get_current_scene() -> Node:
	if _is_whole_tree:
		return _tree.current_scene
	return _scene if is_instance_valid(_scene) else null


func reload_current_scene() -> Error:
	if _is_whole_tree:
		return _tree.reload_current_scene()
	if current_scene == null:
		return ERR_UNCONFIGURED
	return change_scene_to_file(_scene.scene_file_path)


func change_scene_to_file(path: String) -> Error:
	var scene := load(path) as PackedScene
	return change_scene_to_packed(scene) if scene else ERR_CANT_OPEN


func change_scene_to_packed(scene: PackedScene) -> Error:
	if _is_whole_tree:
		return _tree.change_scene_to_packed(scene)
	if _next_scene == null:
		_change_scene.call_deferred()
	_next_scene = scene
	return OK


## The copy's own members, after any that are in no copy, such as an autoload.
func get_nodes_in_group(group: StringName) -> Array[Node]:
	var everyone := _tree.get_nodes_in_group(group)
	if _is_whole_tree:
		return everyone
	if _everyone.get(group) != everyone:
		_everyone[group] = everyone
		_by_root[group] = _sorted_by_root(everyone)
	var members: Array[Node] = []
	members.assign(_by_root[group].get(_tree.root, []) + _by_root[group].get(root, []))
	return members


func get_first_node_in_group(group: StringName) -> Node:
	var members := get_nodes_in_group(group)
	return members[0] if members else null


func get_node_count_in_group(group: StringName) -> int:
	return get_nodes_in_group(group).size()


func has_group(group: StringName) -> bool:
	return get_node_count_in_group(group) > 0


func set_group(group: StringName, property: String, value: Variant) -> void:
	for node in get_nodes_in_group(group):
		node.set(property, value)


## It passes on up to five arguments.
func call_group(
	group: StringName,
	method: StringName,
	first: Variant = self,
	second: Variant = self,
	third: Variant = self,
	fourth: Variant = self,
	fifth: Variant = self
) -> void:
	var arguments := [first, second, third, fourth, fifth].filter(
		func(argument: Variant) -> bool: return not is_same(argument, self)
	)
	for node in get_nodes_in_group(group):
		if is_instance_valid(node) and node.has_method(method):
			node.callv(method, arguments)


static func _sorted_by_root(nodes: Array[Node]) -> Dictionary:
	var by_root := {}
	for node in nodes:
		by_root.get_or_add(GdqnCopies.tree_of(node).root, []).append(node)
	return by_root


func _change_scene() -> void:
	var scene := _next_scene
	_next_scene = null
	if current_scene:
		root.remove_child(_scene)
		_scene.queue_free()
	start(GdqnOwnResources.instantiate(scene))
