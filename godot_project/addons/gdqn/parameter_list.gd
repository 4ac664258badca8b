class_name GdqnParameterList
extends RefCounted
## The [member GdqnTrainerLink.parameters] of one link: their defaults, the values that they
## take, and the properties that they stand for.

const KINDS := {
	TYPE_BOOL: "true or false",
	TYPE_INT: "a whole number, or a range [low, high] of whole numbers",
	TYPE_FLOAT: "a number, or a range [low, high]",
	TYPE_STRING: "a text",
	TYPE_STRING_NAME: "a text",
}
## Godot draws whole numbers of 32 bits.
const LARGEST_WHOLE := 2_000_000_000

## What was wrong in the last call of [method checked]; empty if nothing was.
var problem := ""

var _link: Node


func _init(link: Node) -> void:
	_link = link


## Each parameter's default, or what its property holds now.
func values() -> Dictionary:
	var found := {}
	for key: String in _link.parameters:
		found[key] = value_of(key)
	return found


func value_of(key: String) -> Variant:
	if _link.parameters[key] is not NodePath:
		return _link.parameters[key]
	return _node_of(key).get_indexed(_property_of(key)) if _node_of(key) else null


func set_properties(drawn: Dictionary) -> void:
	for key: String in drawn:
		if _link.parameters.get(key) is NodePath and _node_of(key):
			_node_of(key).set_indexed(_property_of(key), drawn[key])


## What is [param asked] for, in the game's own spelling and types. Unknown names are left out.
func checked(asked: Dictionary) -> Dictionary:
	problem = ""
	var taken := {}
	for key: String in _link.parameters:
		var spelling := key.to_lower().replace(" ", "_").replace("-", "_")
		if value_of(key) == null and _link.parameters[key] is NodePath:
			var complaint := "The parameter '%s' leads to no property. Pick a node that has '%s'."
			problem = complaint % [key, _property_of(key).get_concatenated_subnames()]
		elif asked.has(spelling) or asked.has(key):
			taken[key] = _converted(key, asked.get(spelling, asked.get(key)))
	return taken


func _converted(key: String, given: Variant) -> Variant:
	var kind := typeof(value_of(key))
	var is_range: bool = given is Array and given.size() == 2 and kind in [TYPE_INT, TYPE_FLOAT]
	var ends: Array = given if is_range else [given]
	var needed: String = KINDS.get(kind, "no value from the config key parameters")
	if ends.all(_is_of_kind.bind(kind)):
		ends = ends.map(func(end: Variant) -> Variant: return type_convert(end, kind))
		needed = _unmet_hint(key, ends)
	if needed:
		var shown := JSON.stringify(given).trim_suffix(".0")
		problem = "The parameter '%s' cannot be %s. It takes %s." % [key, shown, needed]
	return ends if is_range else ends[0]


## What the inspector would allow for an exported property, if it would not allow [param ends].
func _unmet_hint(key: String, ends: Array) -> String:
	var described := _description_of(key)
	var words: PackedStringArray = described.get("hint_string", "").split(",")
	if described.get("hint") == PROPERTY_HINT_ENUM and ends[0] is not int:
		return "" if str(ends[0]) in words else "one of: %s" % ", ".join(words)
	if described.get("hint") == PROPERTY_HINT_RANGE:
		var low := -INF if "or_less" in words else words[0].to_float()
		var high := INF if "or_greater" in words else words[1].to_float()
		if ends.min() < low or ends.max() > high:
			return "a number from %s to %s" % [low, high]
	return ""


func _description_of(key: String) -> Dictionary:
	if _link.parameters[key] is NodePath:
		for described in _node_of(key).get_property_list():
			if described["name"] == _property_of(key).get_concatenated_subnames():
				return described
	return {}


func _node_of(key: String) -> Node:
	return _link.get_node_or_null(_link.parameters[key])


## A path that names no property means the one with the parameter's name.
func _property_of(key: String) -> NodePath:
	var path: NodePath = _link.parameters[key]
	return NodePath(":" + (path.get_concatenated_subnames() if path.get_subname_count() else key))


static func _is_of_kind(given: Variant, kind: int) -> bool:
	var is_number := given is float or given is int
	match kind:
		TYPE_INT:
			return is_number and given == roundf(given) and absf(given) <= LARGEST_WHOLE
		TYPE_FLOAT:
			return is_number
		TYPE_STRING, TYPE_STRING_NAME:
			return given is String
	return kind == TYPE_BOOL and given is bool
