@tool
extends "res://addons/gdqn/sensors/mounted_sensor.gd"
## A sensor of physics bodies and areas, which it sorts into channels. Each of its rays or cells
## gives one input for each channel.

enum Others { BODIES_AND_AREAS_APART, ONE_CHANNEL, NO_CHANNEL }

const NO_CHANNEL := -1
const LAYER_COUNT := 32
## More inputs than this slow the game and the learning.
const MANY_INPUTS := 1000

@export_group("What It Sees")
## The physics layers that it sees. It never sees the body that it sits on.
@export_flags_2d_physics var collision_mask := 0xFFFFFFFF:
	set(value):
		collision_mask = value
		_reconfigure()
## Whether it sees physics bodies, tiles included.
@export var sees_bodies := true:
	set(value):
		sees_bodies = value
		_reconfigure()
## Whether it sees areas, such as coins and spikes.
@export var sees_areas := true:
	set(value):
		sees_areas = value
		_reconfigure()

@export_group("Channels")
## Each of these groups gets a channel, so that the agent can tell its members from the rest.
@export var channel_groups: Array[StringName] = []:
	set(value):
		channel_groups = value
		_reconfigure()
## Each of these physics layers gets a channel, for what is in none of those groups.
@export_flags_2d_physics var channel_layers := 0:
	set(value):
		channel_layers = value
		_reconfigure()
## The channels for everything else. What has no channel still blocks a ray.
@export var others := Others.BODIES_AND_AREAS_APART:
	set(value):
		others = value
		_reconfigure()

## The value of each layer that has a channel.
var _layer_bits := PackedInt64Array()
var _other_body_channel := NO_CHANNEL
var _other_area_channel := NO_CHANNEL
var _channel_count := 0
## Whether all that it sees goes to channel 0.
var _has_one_channel := false


func _validate_property(property: Dictionary) -> void:
	if _is_3d and property["hint"] == PROPERTY_HINT_LAYERS_2D_PHYSICS:
		property["hint"] = PROPERTY_HINT_LAYERS_3D_PHYSICS


## Such as "hazard_3": the channel, then the ray or the cell.
func get_input_names() -> PackedStringArray:
	var names := PackedStringArray()
	for channel in channel_names():
		for place in _place_names():
			names.append("%s_%s" % [channel, place])
	return names


func channel_names() -> PackedStringArray:
	var names := PackedStringArray(channel_groups)
	for layer in _channel_layer_numbers():
		var setting := "layer_names/%s_physics/layer_%d" % ["3d" if _is_3d else "2d", layer]
		var title: String = ProjectSettings.get_setting(setting, "")
		names.append(title.to_snake_case() if title else "layer%d" % layer)
	return names + _other_channel_names()


## A name for each ray or cell.
func _place_names() -> PackedStringArray:
	return []


func _find_problems() -> PackedStringArray:
	var problems := super()
	if collision_mask == 0 or not (sees_bodies or sees_areas):
		problems.append("It sees nothing. Check Collision Mask, Sees Bodies and Sees Areas.")
	elif channel_names().is_empty():
		problems.append("It has no channel. Add a group or a layer, or change Others.")
	if channel_layers & ~collision_mask:
		problems.append("A layer has a channel but is not seen. Add it to Collision Mask.")
	if &"" in channel_groups:
		problems.append("One of Channel Groups is empty. Type a group's name, or remove it.")
	if channel_names().size() * _place_names().size() > MANY_INPUTS:
		problems.append("It gives over %d inputs. Fewer learn faster." % MANY_INPUTS)
	return problems


func _configure() -> void:
	_layer_bits.clear()
	for layer in _channel_layer_numbers():
		_layer_bits.append(1 << (layer - 1))
	var first_other := channel_groups.size() + _layer_bits.size()
	_channel_count = channel_names().size()
	var has_others := _channel_count > first_other
	_other_body_channel = first_other if has_others else NO_CHANNEL
	_other_area_channel = _channel_count - 1 if has_others else NO_CHANNEL
	_has_one_channel = first_other == 0 and _channel_count == 1


func _channel_of(collider: Object, rid: RID) -> int:
	var channel := 0
	for group in channel_groups:
		if collider is Node and collider.is_in_group(group):
			return channel
		channel += 1
	var is_area := collider is Area2D or collider is Area3D
	if _layer_bits:
		# Tiles have their layers only in the server.
		var server: Object = PhysicsServer3D if _is_3d else PhysicsServer2D
		var layers: int = (
			collider.collision_layer if is_area else server.body_get_collision_layer(rid)
		)
		for bit in _layer_bits:
			if layers & bit:
				return channel
			channel += 1
	return _other_area_channel if is_area else _other_body_channel


## The body that it sits on, and the hitboxes beneath that.
func _own_colliders() -> Array[RID]:
	var body := _own_body()
	var own: Array[RID] = []
	if body:
		for collider: Node in [body] + body.find_children("*", _collider_class(), true, false):
			own.append(collider.get_rid())
	return own


## The first channel that senses something at one ray or cell.
func _first_channel_at(inputs: PackedFloat32Array, place: int, place_count: int) -> int:
	for channel in _channel_count:
		if inputs[channel * place_count + place] > 0.0:
			return channel
	return NO_CHANNEL


func _zeros() -> PackedFloat32Array:
	var inputs := PackedFloat32Array()
	inputs.resize(get_input_names().size())
	return inputs


func _channel_layer_numbers() -> PackedInt32Array:
	var numbers := PackedInt32Array()
	for layer in range(1, LAYER_COUNT + 1):
		if channel_layers & (1 << (layer - 1)):
			numbers.append(layer)
	return numbers


func _other_channel_names() -> PackedStringArray:
	if others == Others.NO_CHANNEL:
		return []
	if others == Others.ONE_CHANNEL:
		return ["other"]
	return (["body"] if sees_bodies else []) + (["area"] if sees_areas else [])
