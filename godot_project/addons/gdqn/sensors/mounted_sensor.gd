@tool
extends GdqnSensor
## A sensor that sits on a Node2D or a Node3D. Its points and vectors are Variants, of either kind.

## The node that it sits on, such as a head or a Marker2D. If empty, it is the nearest Node2D or
## Node3D above.
@export var mount: Node:
	set(value):
		mount = value
		_reconfigure()
## Whether its directions turn and flip with that node. Turn it off for a ball that rolls.
@export var turns_with_mount := true

var _is_3d := false
var _is_configured := false
var _mount: Node


func _enter_tree() -> void:
	_reconfigure()


func _find_problems() -> PackedStringArray:
	if _find_mount():
		return []
	var advice := "It has no %s to sit on. Move its controller beneath one, or pick a Mount."
	return [advice % _mount_class()]


func _reconfigure() -> void:
	_is_configured = false


## Whether it has a mount, which it then has been configured for.
func _is_ready_to_sense() -> bool:
	if _is_configured and is_instance_valid(_mount):
		return true
	_mount = _find_mount()
	if _mount == null and not _is_configured and not Engine.is_editor_hint():
		push_error("The sensor '%s': %s" % [name, _find_problems()[0]])
	_is_configured = true
	if _mount:
		_configure()
	return _mount != null


## Works out whatever depends only on the settings.
func _configure() -> void:
	pass


func _mount_class() -> String:
	return "Node3D" if _is_3d else "Node2D"


func _find_mount() -> Node:
	return _at_or_above(mount if is_instance_valid(mount) else get_parent(), _mount_class())


func _collider_class() -> String:
	return "CollisionObject3D" if _is_3d else "CollisionObject2D"


## The physics body or area that it is part of, or null.
func _own_body() -> Node:
	return _at_or_above(_mount, _collider_class())


static func _at_or_above(node: Node, wanted_class: String) -> Node:
	while node and not node.is_class(wanted_class):
		node = node.get_parent()
	return node


## Where the sensor is and how it is turned, at the world's scale.
func _frame() -> Variant:
	if turns_with_mount:
		return _mount.global_transform.orthonormalized()
	if _is_3d:
		return Transform3D(Basis.IDENTITY, _mount.global_position)
	return Transform2D(0.0, _mount.global_position)


## [param vector] along the axes of [param frame].
func _turned_into(frame: Variant, vector: Variant) -> Variant:
	return vector * frame.basis if _is_3d else frame.basis_xform_inv(vector)


func _axis_names(vector_name: String) -> PackedStringArray:
	var names := PackedStringArray([vector_name + ".x", vector_name + ".y", vector_name + ".z"])
	return names if _is_3d else names.slice(0, 2)


## Null for a node that has none.
static func _velocity_of(node: Node) -> Variant:
	return node.get(&"linear_velocity" if &"linear_velocity" in node else &"velocity")
