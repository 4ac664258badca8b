@tool
extends RefCounted
## Makes a scene play policy files: a [GdqnPolicyPlayer] for each, as one step that can be undone.

const PLAYER := preload("../policy_player.gd")


## Where a behaviour's policy goes. [param behavior] is empty in a game that has only one.
static func policy_path(scene: String, behavior: String) -> String:
	var role := "_" + behavior.validate_filename() if behavior else ""
	return "%s%s_policy.json" % [scene.get_basename(), role]


## Opens and saves [param scene]. False if it cannot.
static func set_up(scene: String, policies: Array[String], undo: EditorUndoRedoManager) -> bool:
	EditorInterface.open_scene_from_path(scene)
	var root := EditorInterface.get_edited_scene_root()
	if root == null or root.scene_file_path != scene:
		return false
	var unused := root.find_children("*").filter(_is_replaceable)
	undo.create_action("Use This Agent", UndoRedo.MERGE_DISABLE, root)
	for policy in policies:
		EditorInterface.get_resource_filesystem().update_file(policy)
		var player := _player_for(policy, unused)
		unused.erase(player)
		if player == null:
			player = _add_player(root, _behavior_of(policy), undo)
		elif player.owner != root:  # Godot saves a change inside an instance only if it is editable.
			undo.add_do_method(root, &"set_editable_instance", player.owner, true)
		_change(player, &"policy_file", policy, undo)
		_change(player, &"enabled", true, undo)
	undo.commit_action()
	return EditorInterface.save_scene() == OK


## A player that plays in training holds an opponent, which the new agent was trained against.
static func _is_replaceable(node: Node) -> bool:
	return node.get_script() == PLAYER and not node.get(&"plays_in_training")


## The player that has this behaviour now, else one that has no policy.
static func _player_for(policy: String, players: Array) -> Node:
	var behavior := _behavior_of(policy)
	for wanted: String in [behavior, ""]:
		for player: Node in players:
			if _behavior_of(player.get(&"policy_file")) == wanted:
				return player
	return players[0] if players and not behavior else null


static func _behavior_of(policy: String) -> String:
	if policy.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(policy)):
		policy = ResourceUID.get_id_path(ResourceUID.text_to_id(policy))
	var json := JSON.new()
	if not FileAccess.file_exists(policy) or json.parse(FileAccess.get_file_as_string(policy)):
		return ""
	return str(json.data.get("behavior", "")) if json.data is Dictionary else ""


static func _add_player(root: Node, behavior: String, undo: EditorUndoRedoManager) -> Node:
	# PLAYER.new() would run the script here in the editor.
	var player := Node.new()
	player.set_script(PLAYER)
	player.name = behavior.to_pascal_case().validate_node_name() + "PolicyPlayer"
	undo.add_do_method(root, &"add_child", player, true)
	undo.add_do_property(player, &"owner", root)
	undo.add_do_reference(player)
	undo.add_undo_method(root, &"remove_child", player)
	return player


static func _change(node: Node, key: StringName, to: Variant, undo: EditorUndoRedoManager) -> void:
	undo.add_do_property(node, key, to)
	undo.add_undo_property(node, key, node.get(key))
