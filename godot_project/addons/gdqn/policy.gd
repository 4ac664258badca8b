class_name GdqnPolicy
extends RefCounted
## A trained Q-network with what it observes and does. Call [method fit] before anything else.

## Why the policy cannot be used, with the remedy; empty when it can.
var problem := ""
var network: GdqnQNetwork
## Physics frames per decision in training: 0 for a turn-based game, and -1 if unknown.
var action_repeat := -1
## One name per network output.
var action_names := PackedStringArray()

var _name: String
var _fields: Dictionary
var _actions: Array
var _layout: GdqnObservationLayout


func _init(path: String) -> void:
	_name = "The policy '%s'" % path
	var file := GdqnPolicyFile.new(path)
	if file.problem:
		problem = "%s %s" % [_name, file.problem]
		return
	network = file.network
	_fields = file.fields
	_actions = _fields["actions"].map(GdqnSession.whole_numbers)
	action_names = _fields["action_names"]
	if _fields["action_repeat"] != null:
		action_repeat = int(_fields["action_repeat"])


## Whether [param agent] observes and acts as in training. If not, [member problem] says how.
func fit(agent: Node) -> bool:
	if problem:
		return false
	var group := GdqnAgentGroup.new([agent])
	if group.problem:
		problem = group.problem
		return false
	_layout = group.layout
	var misfit := _observation_misfit()
	if not misfit:
		misfit = _action_misfit(agent.get_action_space())
	if misfit:
		problem = (
			(
				"%s does not fit the agent '%s'. It was trained on %s, and the agent has %s. "
				% [_name, agent.name, misfit[0], misfit[1]]
			)
			+ "Pick this game's policy, or train a new one."
		)
	return not problem


## One value per action. Empty, with [member problem] set, for an observation that is unusable.
func q_values(observation: Dictionary) -> PackedFloat32Array:
	var inputs := _layout.flatten(observation)
	if inputs.size() != network.input_count:
		problem = (
			(
				"%s takes %d observation values, but got %d. "
				% [_name, network.input_count, inputs.size()]
			)
			+ "Make get_obs() return the same keys and sizes on every step."
		)
		return PackedFloat32Array()
	for index in inputs.size():
		if not is_finite(inputs[index]):
			problem = "Observation %d is %s. Fix it in get_obs()." % [index, inputs[index]]
			return PackedFloat32Array()
	return network.q_values(inputs)


## What [code]set_action()[/code] takes for the network's output [param index].
func action(index: int) -> Dictionary:
	return _actions[index].duplicate(true)


## The trained and the found side of a difference, or nothing.
func _observation_misfit() -> Array:
	var found := {}
	for key: String in _layout.keys():
		found[key] = "%s %d" % [_layout.space[key]["space"], _layout.width_of(key)]
	var trained: Variant = _fields["observations"]
	if trained != null and trained != found:
		return ["the observations %s" % trained, found]
	if _layout.width != network.input_count or _layout.has_camera:
		return ["%d observation values" % network.input_count, found]
	return _name_misfit(_fields["observation_names"], _layout.names, "observation")


func _action_misfit(space: Dictionary) -> Array:
	var found := {}
	for key: String in space:
		found[key] = "%s %d" % [space[key]["action_type"], space[key]["size"]]
	var first: String = found.keys()[0] if found else ""
	var names := PackedStringArray(space[first].get("names", []) if found.size() == 1 else [])
	var trained: Variant = _fields["action_space"]
	if trained != null:
		if trained != found:
			return ["the actions %s" % trained, found]
		var was_named := not action_names[0].begins_with(first + "=")
		return _name_misfit(action_names if was_named else [], names, "action")
	# A model that gdqn did not train has no table. Only a lone discrete key leaves no doubt.
	if found.values() != ["discrete %d" % network.output_count]:
		return ["one discrete action of size %d" % network.output_count, found]
	_actions.clear()
	action_names.clear()
	for index in network.output_count:
		_actions.append({first: index})
		action_names.append(names[index] if index < names.size() else "%s=%d" % [first, index])
	return []


static func _name_misfit(trained: Array, found: Array, what: String) -> Array:
	for index in mini(trained.size(), found.size()):
		if str(trained[index]) != found[index]:
			return ["'%s' as %s %d" % [trained[index], what, index], "'%s'" % found[index]]
	return []
