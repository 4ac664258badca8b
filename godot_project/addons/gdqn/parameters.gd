class_name GdqnParameters
extends RefCounted
## One agent's values of the game's parameters, which are drawn anew for each of its episodes.

const META := &"gdqn_parameters"

## What a trainer has asked for, by name: a value, or an array [low, high] to draw from.
static var wanted := {}
## The names that a script has asked for, as a set.
static var read := {}

var _agent: Node
var _link: GdqnTrainerLink
var _values := {}
var _generator: RandomNumberGenerator


func _init(agent: Node) -> void:
	_agent = agent


static func of(agent: Node) -> GdqnParameters:
	# A duplicate of a node starts with the original's metadata.
	if not agent.has_meta(META) or not is_same(agent.get_meta(META)._agent, agent):
		agent.set_meta(META, GdqnParameters.new(agent))
	return agent.get_meta(META)


## Draws for the next episode of [param agent], and sets the properties that are parameters.
static func start_episode(agent: Node) -> void:
	if wanted:
		of(agent)._start_episode()


## A value for each wanted name. With no [param generator], the global one draws.
static func drawn(generator: RandomNumberGenerator = null) -> Dictionary:
	var values := wanted.duplicate()
	for key: String in values:
		if values[key] is not Array:
			continue
		if generator == null:
			generator = RandomNumberGenerator.new()
			generator.seed = randi()
		var low: Variant = values[key][0]
		var high: Variant = values[key][1]
		if low is int:
			values[key] = generator.randi_range(low, high)
		else:
			values[key] = generator.randf_range(low, high)
	return values


func set_seed(value: int) -> void:
	_generator = RandomNumberGenerator.new()
	_generator.seed = value


## The value in this episode. Without a trainer, that is the default.
func value_of(key: String) -> Variant:
	var link := _find_link()
	if link == null or not link.parameters.has(key):
		push_error("The game has no parameter '%s'. Add it to a GdqnTrainerLink." % key)
		return null
	read[key] = true
	if link.parameters[key] is NodePath or not wanted.has(key):
		return link.declared.value_of(key)
	if not _values.has(key):  # The agent is new, and has not been reset.
		_values = drawn(_generator)
	return _values[key]


func _start_episode() -> void:
	_values = drawn(_generator)
	if _find_link():
		_link.declared.set_properties(_values)


func _find_link() -> GdqnTrainerLink:
	if not is_instance_valid(_link):
		_link = GdqnTrainerLink.nearest_to(_agent)
	return _link
