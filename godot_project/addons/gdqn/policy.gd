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
## The behaviour that it was trained for, in a game with several; else empty.
var behavior := ""
## How many observations and actions the network takes; 0 for just the present observation.
var history := 0
## Whether each output is a whole action. If not, the outputs are a head for each branch.
var is_joint := true
## What [code]set_action()[/code] takes for each output, if [member is_joint].
var joint_actions := []
## Known after [method fit]: the agent's branches, and the outputs of each head.
var actions: GdqnActionLayout
var head_sizes := PackedInt32Array()

var _name: String
var _fields: Dictionary
var _layout: GdqnObservationLayout


func _init(path: String) -> void:
	_name = "The policy '%s'" % path
	var file := GdqnPolicyFile.new(path)
	if file.problem:
		problem = "%s %s" % [_name, file.problem]
		return
	network = file.network
	_fields = file.fields
	joint_actions = _fields["actions"].map(GdqnJsonReplies.whole_numbers)
	action_names = _fields["action_names"]
	behavior = _fields["behavior"]
	history = int(_fields["history"])
	is_joint = _fields["joint"]
	if _fields["action_repeat"] != null:
		action_repeat = int(_fields["action_repeat"])


## Whether [param agent] observes and acts as in training. If not, [member problem] says how.
func fit(agent: Node) -> bool:
	if not problem:
		problem = misfit_of(agent)
	if problem:
		return false
	_layout = GdqnObservationLayout.new(agent)
	actions = GdqnActionLayout.new(agent.get_action_space(), int(_fields["action_bins"]))
	head_sizes = PackedInt32Array([network.output_count]) if is_joint else actions.sizes
	if _fields["action_space"] == null:
		_take_actions_from(agent.get_action_space())
	return true


## How [param agent] differs from the one in training; empty if it does not.
func misfit_of(agent: Node) -> String:
	var fault := GdqnAgentGroup.problem_of(agent)
	if fault:
		return fault
	var misfit := _observation_misfit(GdqnObservationLayout.new(agent))
	if not misfit:
		misfit = _action_misfit(agent.get_action_space())
	if not misfit:
		return ""
	var complaint := "%s does not fit the agent '%s'. It was trained on %s, and the agent has %s. "
	var remedy := "Pick this game's policy, or train a new one."
	return complaint % ([_name, agent.name] + misfit) + remedy


## One value per output, with no mask applied. Empty, with [member problem] set, for an
## observation that is unusable. A policy with a history needs a [GdqnActor] instead.
func q_values(observation: Dictionary) -> PackedFloat32Array:
	if history or not is_joint:
		problem = "%s has a history or a head per branch. Play it with a GdqnActor." % _name
	var inputs := flatten(observation)
	return PackedFloat32Array() if problem else network.q_values(inputs)


## [param observation] as numbers. If it is unusable, [member problem] says why.
func flatten(observation: Dictionary) -> PackedFloat32Array:
	var inputs := _layout.flatten(observation)
	if inputs.size() != _layout.width:
		problem = (
			"%s takes %d observation values, but got %d. " % [_name, _layout.width, inputs.size()]
			+ "Make get_obs() return the same keys and sizes on every step."
		)
	for index in inputs.size():
		if not is_finite(inputs[index]):
			problem = "Observation %d is %s. Fix it in get_obs()." % [index, inputs[index]]
			break
	return inputs


## What [code]set_action()[/code] takes for the network's output [param index].
func action(index: int) -> Dictionary:
	return joint_actions[index].duplicate(true)


## What the policy was trained on and what the agent has, if they differ. Otherwise empty.
func _observation_misfit(layout: GdqnObservationLayout) -> Array:
	var found := {}
	for key: String in layout.keys():
		found[key] = "%s %d" % [layout.space[key]["space"], layout.width_of(key)]
	var trained: Variant = _fields["observations"]
	if trained != null and trained != found:
		return ["the observations %s" % trained, found]
	if (layout.width != network.input_count and not history) or layout.has_camera:
		return ["%d observation values" % network.input_count, found]
	return _name_misfit(_fields["observation_names"], layout.names, "observation")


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
		var was_named := is_joint and not action_names[0].begins_with(first + "=")
		return _name_misfit(action_names if was_named else [], names, "action")
	# A model that gdqn did not train has no table. Only a lone discrete key leaves no doubt.
	if found.values() != ["discrete %d" % network.output_count]:
		return ["one discrete action of size %d" % network.output_count, found]
	return []


func _take_actions_from(space: Dictionary) -> void:
	var key: String = space.keys()[0]
	var names := PackedStringArray(space[key].get("names", []))
	joint_actions.clear()
	action_names.clear()
	for index in network.output_count:
		joint_actions.append({key: index})
		action_names.append(names[index] if index < names.size() else "%s=%d" % [key, index])


static func _name_misfit(trained: Array, found: Array, what: String) -> Array:
	for index in mini(trained.size(), found.size()):
		if str(trained[index]) != found[index]:
			return ["'%s' as %s %d" % [trained[index], what, index], "'%s'" % found[index]]
	return []
