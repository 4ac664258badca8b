@tool
extends EditorPlugin
## Opens each example in the editor, plants one mistake, and prints what the addon's nodes show.

const SCENES := ["platformer/platformer", "connect_four/self_play", "tag/tag"]

var _seen := {"lines": {}, "warnings": {}}


func _ready() -> void:
	await EditorInterface.get_resource_filesystem().filesystem_changed
	for scene: String in SCENES:
		var path := "res://examples/%s.tscn" % scene
		var root: Node = null
		while root == null or root.scene_file_path != path:
			await get_tree().create_timer(0.2).timeout
			EditorInterface.open_scene_from_path(path)
			root = EditorInterface.get_edited_scene_root()
		if root.has_node("Player/Agent/Jump"):
			var jump := root.get_node("Player/Agent/Jump")
			jump.actions.append(&"leap")
			while await get_tree().node_configuration_warning_changed != jump:
				pass  # Nothing tells the node of the change, so it must notice by itself.
		for _frame in 2:
			await get_tree().physics_frame
		for node in root.find_children("*"):
			_look_at(node, "%s: %s" % [scene.get_file(), root.get_path_to(node)])
	print("@@seen ", JSON.stringify(_seen))
	get_tree().quit()


func _look_at(node: Node, title: String) -> void:
	if node.has_method(&"_find_problems") and node._get_configuration_warnings():
		_seen["warnings"][title] = node._get_configuration_warnings()
	if node.get(&"is_drawn"):
		_seen["lines"][title] = node._drawing._colors.size()
