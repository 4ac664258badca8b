@icon("icons/trainer_link.svg")
class_name GdqnCopies
extends Node
## Runs many copies of a 2D or 3D scene in one process, which trains 2 to 4 times as fast.
##
## Each copy has a physics world of its own, so no body, ray or area meets another copy's. The
## window shows the first copy. Groups and the current scene belong to the whole tree, so a script
## that uses them calls [method tree_of] in place of [method Node.get_tree].

## Marks the viewport that holds a copy.
const TREE := &"gdqn_copy_tree"

## How many copies all of these nodes run.
static var total := 0
static var _whole_tree: GdqnCopyTree

## The scene to copy, with its agents.
@export var scene: PackedScene
## How many copies run. [code]gdqn train --copies N[/code] takes its place.
@export_range(1, 128, 1, "or_greater") var count := 32

var _trees: Array[GdqnCopyTree] = []


func _ready() -> void:
	if scene == null:
		push_error("%s has no Scene to copy. Set one in the inspector." % name)
		return
	var wanted := int(GdqnArguments.parse().get("gdqn_copies", count))
	total += wanted
	for index in wanted:
		_trees.append(GdqnCopyTree.new(get_tree(), _add_viewport(index)))
	for tree in _trees:
		var copy := GdqnOwnResources.instantiate(scene)
		if tree != _trees[-1]:
			_silence_sync(copy)
		tree.start(copy)


func _exit_tree() -> void:
	total -= _trees.size()


## What [param node] may use of the scene tree: its own copy's groups, current scene and root.
## Outside any copy, that is the whole tree. [param node] must be inside the tree.
static func tree_of(node: Node) -> GdqnCopyTree:
	var viewport := node.get_viewport() if total else null
	while viewport:
		if viewport.has_meta(TREE):
			return viewport.get_meta(TREE)
		viewport = viewport.get_parent().get_viewport() if viewport.get_parent() else null
	if _whole_tree == null:
		_whole_tree = GdqnCopyTree.new(Engine.get_main_loop(), null)
	return _whole_tree


func _add_viewport(index: int) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.name = "Copy%d" % index
	viewport.own_world_3d = true
	viewport.size = get_viewport().get_visible_rect().size
	viewport.canvas_item_default_texture_filter = get_viewport().canvas_item_default_texture_filter
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	if index > 0:
		add_child(viewport)
		return viewport
	var screen := SubViewportContainer.new()
	screen.name = "Screen"
	screen.add_child(viewport)
	add_child(screen)
	return viewport


## One Godot RL Agents Sync node drives the agents of every copy. The last copy's finds them all.
func _silence_sync(copy: Node) -> void:
	var sync := GdqnStockSync.find(copy)
	if sync:
		var mode: Variant = sync.get("control_mode")
		GdqnStockSync.take_over(sync)
		sync.set("control_mode", mode)
