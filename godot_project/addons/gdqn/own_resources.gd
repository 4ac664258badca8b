class_name GdqnOwnResources
extends RefCounted
## Instances of a scene that share no shape, curve or data. Godot's own instances share them all, so
## a player who ducks would shrink in every copy.

## Those that shape play. Meshes, textures and sounds stay shared.
const KINDS: Array[String] = ["Shape2D", "Shape3D", "PhysicsMaterial", "Curve2D", "Curve3D"]


static func instantiate(scene: PackedScene) -> Node:
	var instance := scene.instantiate()
	var owned := {}
	for node: Node in [instance] + instance.find_children("*", "", true, false):
		_replace_in(node, owned)
	return instance


## [param owned] has each replacement so far, so what one copy's nodes shared, they still share.
static func _replace_in(holder: Object, owned: Dictionary) -> void:
	for property in holder.get_property_list():
		if property["type"] != TYPE_OBJECT or not property["usage"] & PROPERTY_USAGE_STORAGE:
			continue
		var resource := holder.get(property["name"]) as Resource
		if resource == null or not _shapes_play(resource):
			continue
		if not owned.has(resource):
			owned[resource] = resource.duplicate()
			_replace_in(owned[resource], owned)
		holder.set(property["name"], owned[resource])


## One with a file of its own stays shared, since scripts may compare it with what they load.
static func _shapes_play(resource: Resource) -> bool:
	var is_built_in := "::" in resource.resource_path
	return is_built_in and (resource.get_script() != null or KINDS.any(resource.is_class))
