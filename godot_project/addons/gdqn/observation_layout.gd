class_name GdqnObservationLayout
extends RefCounted
## How an agent's observation dictionary becomes the network's input: keys in sorted order,
## nested arrays row by row, and discrete values one-hot. Python flattens the same way.

## The observation space as the godot-rl protocol describes it.
var space: Dictionary
## The name of each input, where the agent gives them.
var names := PackedStringArray()
var width := 0
## True when a key holds a camera image, which has no flat form.
var has_camera := false

var _keys: Array


func _init(agent: Node) -> void:
	if agent.has_method(&"get_obs_space"):
		space = agent.get_obs_space()
	else:
		var observation: Dictionary = agent.get_obs()
		for key: String in observation:
			space[key] = {"size": [_numbers(observation[key]).size()], "space": "box"}
	if agent.has_method(&"get_obs_names"):
		names = agent.get_obs_names()
	_keys = space.keys().map(func(key: Variant) -> String: return str(key))
	_keys.sort()
	for key: String in _keys:
		has_camera = has_camera or ("2d" in key and _numbers(space[key]["size"]).size() == 3)
		width += width_of(key)


## The observation keys, in the order of the network's input.
func keys() -> Array:
	return _keys


## How many inputs [param key] fills.
func width_of(key: String) -> int:
	var count := 1
	for length: float in _numbers(space[key]["size"]):
		count *= int(length)
	return count


## The result's size differs from [member width] when the observation does not fit the space.
func flatten(observation: Dictionary) -> PackedFloat32Array:
	var inputs := PackedFloat32Array()
	for key: String in _keys:
		var value: Variant = observation.get(key, [])
		if space[key]["space"] == "discrete":
			inputs.append_array(_one_hot(_numbers(value), width_of(key)))
		elif value is PackedFloat32Array:
			inputs.append_array(value)
		else:
			inputs.append_array(_numbers(value))
	return inputs


static func _one_hot(value: PackedFloat32Array, size: int) -> PackedFloat32Array:
	var inputs := PackedFloat32Array()
	if value.size() == 1 and value[0] >= 0 and value[0] < size:
		inputs.resize(size)
		inputs[int(value[0])] = 1.0
	return inputs


## Whatever is not a number becomes NAN, which the trainer reports with its index.
static func _numbers(value: Variant) -> PackedFloat32Array:
	if value is float or value is int or value is bool:
		return PackedFloat32Array([value])
	if typeof(value) < TYPE_ARRAY:
		return PackedFloat32Array([NAN])
	var numbers := PackedFloat32Array()
	for item: Variant in value:
		if item is float:
			numbers.append(item)
		else:
			numbers.append_array(_numbers(item))
	return numbers
