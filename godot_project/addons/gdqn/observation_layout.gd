class_name GdqnObservationLayout
extends RefCounted
## How an agent's observation dictionary becomes the network's input: keys in sorted order,
## vectors and nested arrays row by row, and discrete values one-hot.
## Python flattens the same way.

## How many parts each type has that is read by index.
const COMPONENTS := {
	TYPE_VECTOR2: 2,
	TYPE_VECTOR2I: 2,
	TYPE_VECTOR3: 3,
	TYPE_VECTOR3I: 3,
	TYPE_VECTOR4: 4,
	TYPE_VECTOR4I: 4,
	TYPE_QUATERNION: 4,
	TYPE_COLOR: 4,
	TYPE_BASIS: 3,
}

## The observation space as the godot-rl protocol describes it.
var space: Dictionary
## The name of each input, where the agent gives them.
var names := PackedStringArray()
var width := 0
## True when a key holds a camera image, which has no flat form.
var has_camera := false

var _keys: Array
## The key of an observation that has just one box, else empty.
var _only_box := ""


func _init(agent: Node) -> void:
	if agent.has_method(&"get_obs_space"):
		space = agent.get_obs_space().duplicate(true)
		_count_vectors_in_full(agent)
	else:
		var observation: Dictionary = agent.get_obs()
		for key: String in observation:
			space[key] = {"size": [numbers(observation[key]).size()], "space": "box"}
	if agent.has_method(&"get_obs_names"):
		names = agent.get_obs_names()
	_keys = space.keys().map(func(key: Variant) -> String: return str(key))
	_keys.sort()
	for key: String in _keys:
		has_camera = has_camera or ("2d" in key and numbers(space[key]["size"]).size() == 3)
		width += width_of(key)
	if _keys.size() == 1 and space[_keys[0]]["space"] == "box":
		_only_box = _keys[0]


## The observation keys, in the order of the network's input.
func keys() -> Array:
	return _keys


## How many inputs [param key] fills.
func width_of(key: String) -> int:
	var count := 1
	for length: float in numbers(space[key]["size"]):
		count *= int(length)
	return count


## The result's size differs from [member width] when the observation does not fit the space.
func flatten(observation: Dictionary) -> PackedFloat32Array:
	if _only_box:
		var only: Variant = observation.get(_only_box, [])
		return only if only is PackedFloat32Array else numbers(only)
	var inputs := PackedFloat32Array()
	for key: String in _keys:
		var value: Variant = observation.get(key, [])
		if space[key]["space"] == "discrete":
			inputs.append_array(_one_hot(numbers(value), width_of(key)))
		else:
			inputs.append_array(numbers(value))
	return inputs


## [param observation] for JSON, which would write a vector as text.
func plain(observation: Dictionary) -> Dictionary:
	if _only_box and observation.get(_only_box) is PackedFloat32Array:
		return observation
	var result := observation.duplicate()
	for key: String in _keys:
		var value: Variant = observation.get(key)
		if space[key]["space"] == "box" and value != null and value is not String:
			result[key] = numbers(value)
	return result


## Whatever is not made of numbers becomes NAN, which the trainer reports with its index.
static func numbers(value: Variant) -> PackedFloat32Array:
	if value is PackedFloat32Array:
		return value
	var flat := PackedFloat32Array()
	if value is float or value is int or value is bool:
		flat.append(value)
	elif COMPONENTS.has(typeof(value)):
		for index: int in COMPONENTS[typeof(value)]:
			flat.append_array(numbers(value[index]))
	elif typeof(value) < TYPE_ARRAY:
		flat.append(NAN)
	else:
		for item: Variant in value:
			if item is float:
				flat.append(item)
			else:
				flat.append_array(numbers(item))
	return flat


## Godot RL Agents' controllers declare an array's length, in which a vector counts as one.
func _count_vectors_in_full(agent: Node) -> void:
	var observation: Dictionary = agent.get_obs()
	for key: String in space:
		var value: Variant = observation.get(key)
		var is_list: bool = space[key]["space"] == "box" and typeof(value) >= TYPE_ARRAY
		if is_list and value.size() == width_of(key) and numbers(value).size() > value.size():
			space[key]["size"] = [numbers(value).size()]


static func _one_hot(value: PackedFloat32Array, size: int) -> PackedFloat32Array:
	var inputs := PackedFloat32Array()
	if value.size() == 1 and value[0] >= 0 and value[0] < size:
		inputs.resize(size)
		inputs[int(value[0])] = 1.0
	return inputs
