class_name GdqnPolicyFile
extends RefCounted
## Reads and checks a file written by [code]gdqn export-model --format godot[/code].
##
## It is JSON, which Godot packs into exports and which, unlike a .tres, can hold no script.

const FORMAT := "gdqn-policy"
const VERSION := 2
const MAX_BYTES := 32_000_000
const DAMAGED := "is damaged. Write it again with `gdqn export-model`."
## Each key with the types that it may have. JSON has no ints.
const FIELDS := {
	"version": [TYPE_FLOAT],
	"action_repeat": [TYPE_FLOAT, TYPE_NIL],
	"observations": [TYPE_DICTIONARY, TYPE_NIL],
	"observation_names": [TYPE_ARRAY],
	"action_space": [TYPE_DICTIONARY, TYPE_NIL],
	"action_names": [TYPE_ARRAY],
	"actions": [TYPE_ARRAY],
	"activation": [TYPE_STRING],
	"layer_sizes": [TYPE_ARRAY],
	"weights": [TYPE_STRING],
	"weights_sha256": [TYPE_STRING],
	"behavior": [TYPE_STRING],
	"history": [TYPE_FLOAT],
	"joint": [TYPE_BOOL],
	"action_bins": [TYPE_FLOAT],
	"clips_inputs": [TYPE_BOOL],
}
## What a file of version 1 means by lacking these keys.
const VERSION_1 := {
	"behavior": "", "history": 0.0, "joint": true, "action_bins": 3.0, "clips_inputs": false
}

## What is wrong with the file, to follow its name; empty when nothing is.
var problem := ""
var fields := {}
var network: GdqnQNetwork


func _init(path: String) -> void:
	problem = _parse(path)
	if problem:
		return
	var is_whole := _has_fields() and _build_network() and _has_actions()
	if not is_whole:
		problem = DAMAGED


func _parse(path: String) -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return "is missing. Pick a file in the project, and export with all its resources."
	var foreign := "is not a gdqn policy. Make one with `gdqn export-model --format godot`."
	if file.get_length() > MAX_BYTES or path.get_extension().to_lower() in ["zip", "onnx"]:
		return foreign
	var json := JSON.new()
	if json.parse(file.get_as_text()) != OK:
		return DAMAGED
	if json.data is not Dictionary or str(json.data.get("format")) != FORMAT:
		return foreign
	fields = json.data
	if fields.get("version") is float and fields["version"] > VERSION:
		return "was written by a newer gdqn. Update the addon with `gdqn install-addon`."
	if fields.get("version") is float and fields["version"] == 1:
		fields.merge(VERSION_1)
	return ""


func _has_fields() -> bool:
	for key: String in FIELDS:
		if not fields.has(key) or typeof(fields[key]) not in FIELDS[key]:
			return false
	return fields["activation"] in GdqnQNetwork.ACTIVATIONS


func _build_network() -> bool:
	var sizes: Array = fields["layer_sizes"]
	var is_size := func(size: Variant) -> bool: return size is float and size >= 1
	if sizes.size() < 2 or not sizes.all(is_size):
		return false
	if fields["weights"].sha256_text() != fields["weights_sha256"]:
		return false
	var numbers := Marshalls.base64_to_raw(fields["weights"]).to_float32_array()
	network = GdqnQNetwork.new(fields["activation"])
	var start := 0
	if fields["clips_inputs"]:
		start = 2 * int(sizes[0])
		network.clip_inputs(numbers.slice(0, int(sizes[0])), numbers.slice(int(sizes[0]), start))
	for layer in range(1, sizes.size()):
		var middle := start + int(sizes[layer - 1]) * int(sizes[layer])
		var end := middle + int(sizes[layer])
		if middle <= start or end > numbers.size():
			return false
		network.add_layer(numbers.slice(start, middle), numbers.slice(middle, end))
		start = end
	return start == numbers.size()


func _has_actions() -> bool:
	var actions: Array = fields["actions"]
	var listed := 0 if fields["action_space"] == null else network.output_count
	return (
		actions.size() == (listed if fields["joint"] else 0)
		and actions.all(func(action: Variant) -> bool: return action is Dictionary)
		and fields["action_names"].size() == listed
	)
