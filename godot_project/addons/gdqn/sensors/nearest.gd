@tool
extends "res://addons/gdqn/sensors/mounted_sensor.gd"
## What the 2D and the 3D sensor of a group's nearest members share.

## The group to look for. It finds only the members in its own copy of the scene.
@export var group := &""
## How many members it reports, nearest first. A place with no member is all 0.
@export_range(1, 8, 1, "or_greater") var count := 1
## Whether it also gives each member's velocity, in half distances a second.
@export var gives_velocity := false
## If set, it finds only the members beneath this node, such as one arena of several.
@export var within: Node


func get_input_names() -> PackedStringArray:
	var names := PackedStringArray()
	for place in count:
		var prefix := "" if count == 1 else "%d." % place
		names.append_array(_axis_names(prefix + "direction"))
		names.append(prefix + "nearness")
		if gives_velocity:
			names.append_array(_axis_names(prefix + "velocity"))
	return names


func read() -> PackedFloat32Array:
	var values := []
	var half := _half_distance()
	for member: Node in nearest_members():
		var frame: Variant = _frame()
		var offset: Variant = _turned_into(frame, member.global_position - frame.origin)
		values.append(offset.normalized())
		values.append(half / (half + offset.length()))
		if gives_velocity:
			var velocity: Variant = _velocity_of(member)
			values.append(_turned_into(frame, velocity) / half if velocity else offset * 0)
	var inputs := GdqnObservationLayout.numbers(values)
	var axes := 3 if _is_3d else 2
	inputs.resize(count * (axes + 1 + (axes if gives_velocity else 0)))
	return inputs


func draw(lines: GdqnSensorDrawing) -> void:
	for member: Node in nearest_members():
		lines.line(_mount.global_position, member.global_position, lines.GUIDE)


## Up to [member count] members of the group, nearest first. Its own character is never one, nor
## is a member that is hidden, as a collected coin may be.
func nearest_members() -> Array:
	if not group or not _is_ready_to_sense():
		return []
	var is_editing := Engine.is_editor_hint()
	var tree: Object = get_tree() if is_editing else GdqnCopies.tree_of(self)
	var origin: Variant = _mount.global_position
	# Entries sort by distance, and by their order in the group where that is equal.
	var ranked := []
	for member: Node in tree.get_nodes_in_group(group):
		if _can_be_seen(member):
			ranked.append([origin.distance_to(member.global_position), ranked.size(), member])
	ranked.sort()
	return ranked.slice(0, count).map(func(entry: Array) -> Node: return entry[-1])


## The distance at which nearness is one half.
func _half_distance() -> float:
	return 1.0


func _can_be_seen(member: Node) -> bool:
	if not member.is_class(_mount_class()) or member.is_queued_for_deletion():
		return false
	var body := _own_body()
	var carries_sensor := member == _mount or member.is_ancestor_of(self)
	var is_part_of_body := body != null and body.is_ancestor_of(member)
	if carries_sensor or is_part_of_body:
		return false
	return member.is_visible_in_tree() and (within == null or within.is_ancestor_of(member))


func _find_problems() -> PackedStringArray:
	var problems := super()
	if not group:
		problems.append("It looks for nothing. Type the name of a group in Group.")
	return problems
