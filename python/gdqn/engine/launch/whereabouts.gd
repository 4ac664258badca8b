extends RefCounted
## Where an agent is in its scene, and which of the scene's cameras and layers are meant for it.

var viewport: Viewport
## The 2D or 3D node that the agent moves with; null if it has none.
var body: Node
## Its own one among several instances of a playing area in one world; else null.
var area: Node
## The other instances of that area.
var other_areas: Array[Node] = []

var _agent: Node


func _init(agent: Node) -> void:
	_agent = agent
	viewport = agent.get_viewport()
	# Godot RL Agents' controllers keep their player here.
	var player: Variant = agent.get("_player")
	var node: Node = player if is_instance_valid(player) and player is Node else agent
	if node == agent and not _is_physics_body(agent.get_parent()):
		node = _body_beneath(agent)
	while node and node != viewport and not _has_place(node):
		node = node.get_parent()
	body = null if node == viewport else node
	_find_area()


## False for a body that is the whole scene, as in a board game.
func has_own_place() -> bool:
	return body != null and body.get_parent() != viewport


## The nodes of a class that are drawn in the agent's viewport, and belong to no other area.
func nodes(type: String, top: Node = viewport) -> Array[Node]:
	return top.find_children("*", type, true, false).filter(_is_in_view)


## The camera that is nearest in the tree, such as the player's own, or its area's.
func camera(type: String, current: Node) -> Node:
	var top := body if body else _agent
	while top:
		var found := nodes(type, top)
		if found:
			return current if current in found else found[0]
		top = null if top == viewport else top.get_parent()
	return null


## How far to move a camera that all areas share, to see this one as it sees its own.
## [param distance_from_view] says how far a point is from the middle of the camera's view.
func shift(shared_camera: Node, distance_from_view: Callable) -> Variant:
	var seen := area
	if not (shared_camera and area.is_ancestor_of(shared_camera)):
		for other in other_areas:
			var distance: float = distance_from_view.call(other.global_position)
			if distance < distance_from_view.call(seen.global_position):
				seen = other
	return area.global_position - seen.global_position


## A training scene often hides all of its areas but one. Returns the nodes that this has shown.
func reveal_area() -> Array[Node]:
	var revealed: Array[Node] = []
	var node := area
	while node and node != viewport:
		if node.get("visible") == false:
			node.visible = true
			revealed.append(node)
		node = node.get_parent()
	return revealed


## Some controllers stand still, and have the body that they move as a child.
func _body_beneath(agent: Node) -> Node:
	var bodies := agent.get_children().filter(_is_physics_body)
	return bodies[0] if bodies and not _is_physics_body(agent) else agent


func _has_place(node: Node) -> bool:
	return node is Node2D or node is Node3D


func _is_physics_body(node: Node) -> bool:
	return node is PhysicsBody2D or node is PhysicsBody3D


## Several players in one area are instances too, but those are physics bodies.
func _find_area() -> void:
	var node := body.get_parent() if body else viewport
	while node != viewport and node:
		var is_body := node is CollisionObject2D or node is CollisionObject3D
		if node.scene_file_path and _has_place(node) and not is_body:
			var others := node.get_parent().get_children().filter(_are_twins.bind(node))
			if others:
				area = node
				other_areas.assign(others)
		node = node.get_parent()


func _are_twins(one: Node, other: Node) -> bool:
	return one != other and one.scene_file_path == other.scene_file_path


func _is_in_view(node: Node) -> bool:
	var is_elsewhere := other_areas.any(
		func(other: Node) -> bool: return other.is_ancestor_of(node)
	)
	return node.get_viewport() == viewport and not is_elsewhere
