class_name GdqnActionLayout
extends RefCounted
## An action space as branches: one per discrete key and one per continuous axis, keys in sorted
## order. An action is a choice on each branch. Python numbers them the same way.

## The observation key through which a Godot RL Agents game gives its mask.
const MASK_KEY := "action_mask"

var space: Dictionary
## How many choices each branch has, and all of them together.
var sizes := PackedInt32Array()
var choice_count := 0
## Where each discrete key's choices start in a mask.
var starts := {}
## What was wrong with the last mask; empty if nothing was.
var problem := ""

var _keys := PackedStringArray()
## For each key, its number of axes; 0 for a discrete key.
var _axes := PackedInt32Array()
var _bins: int
## The key of a space that has just one discrete key, else empty.
var _only_key := ""


## A continuous axis has [param bins] choices, evenly from -1 to 1.
func _init(action_space: Dictionary, bins: int) -> void:
	space = action_space
	_bins = bins
	_keys = PackedStringArray(space.keys())
	_keys.sort()
	for key in _keys:
		var entry: Dictionary = space[key] if space[key] is Dictionary else {}
		var is_continuous: bool = entry.get("action_type") == "continuous"
		_axes.append(int(entry.get("size", 0)) if is_continuous else 0)
		if not is_continuous:
			starts[key] = choice_count
		for _branch in maxi(_axes[-1], 1):
			sizes.append(bins if is_continuous else _size_of(entry))
			choice_count += sizes[-1]
	if _keys.size() == 1 and _axes[0] == 0:
		_only_key = _keys[0]


## What [code]set_action()[/code] takes for the choices from index [param first] on.
func action(choices: PackedInt32Array, first := 0) -> Dictionary:
	if _only_key:
		return {_only_key: choices[first]}
	var result := {}
	var next := first
	for index in _keys.size():
		if _axes[index] == 0:
			result[_keys[index]] = choices[next]
			next += 1
			continue
		var values := []
		for _axis in _axes[index]:
			values.append(_axis_value(choices[next]))
			next += 1
		result[_keys[index]] = values
	return result


## The choice on each branch of a joint action. The last branch changes fastest.
func unravel(joint_action: int) -> PackedInt32Array:
	var choices := sizes.duplicate()
	var rest := joint_action
	for branch in range(sizes.size() - 1, -1, -1):
		choices[branch] = rest % sizes[branch]
		@warning_ignore("integer_division")
		rest = rest / sizes[branch]
	return choices


## Where each branch's choice stands among the choices of all branches.
func choice_indices(choices: PackedInt32Array) -> PackedInt32Array:
	var indices := PackedInt32Array()
	var first := 0
	for branch in choices.size():
		indices.append(first + choices[branch])
		first += sizes[branch]
	return indices


## A name for every choice of every branch, such as "move=left" or "steer[1]=-1".
func choice_names() -> PackedStringArray:
	var names := PackedStringArray()
	for index in _keys.size():
		var key := _keys[index]
		var given: Array = Array(space[key].get("names", []))
		if _axes[index] == 0:
			for choice in _size_of(space[key]):
				names.append("%s=%s" % [key, given[choice] if choice < given.size() else choice])
		for axis in _axes[index]:
			var title := key if _axes[index] == 1 else "%s[%d]" % [key, axis]
			for choice in _bins:
				var value := String.num(_axis_value(choice), 2).trim_suffix(".0")
				names.append("%s=%s" % [title, value])
	return names


## 1 or 0 for every choice of every branch, from what [code]get_action_mask()[/code] returned.
func mask(listed: Dictionary) -> PackedFloat32Array:
	var legal := PackedFloat32Array()
	legal.resize(choice_count)
	legal.fill(1.0)
	problem = ""
	for key: String in listed:
		if not starts.has(key):
			problem = "The action mask lists '%s', which is no discrete action key." % key
		elif typeof(listed[key]) < TYPE_ARRAY or listed[key].size() != _size_of(space[key]):
			problem = "The action mask of '%s' needs %d booleans." % [key, _size_of(space[key])]
		if problem:
			problem += " Fix it in get_action_mask()."
			return legal
		for choice: int in listed[key].size():
			legal[starts[key] + choice] = 1.0 if listed[key][choice] else 0.0
	return legal


## The numbers of the observation key [constant MASK_KEY], as [method mask] takes them.
func listed_in(numbers: PackedFloat32Array) -> Dictionary:
	var listed := {}
	var first := 0
	for key: String in starts:
		listed[key] = numbers.slice(first, first + _size_of(space[key]))
		first += _size_of(space[key])
	return listed


## The first discrete key with no legal choice, or the empty text.
func blocked_key(legal: PackedFloat32Array) -> String:
	for key: String in starts:
		if not legal.slice(starts[key], starts[key] + _size_of(space[key])).has(1.0):
			return key
	return ""


func _axis_value(choice: int) -> float:
	return 2.0 * choice / (_bins - 1) - 1.0


## A key of size 1 is a button, which is 0 or 1.
static func _size_of(entry: Dictionary) -> int:
	return maxi(int(entry.get("size", 0)), 2)
