class_name GdqnBranchValues
extends RefCounted
## A decision with several branches, as a value for each choice: the Q-value of the best action
## that makes that choice.

var names := PackedStringArray()
## -INF for a masked choice.
var values := PackedFloat32Array()
## The index of the choice that was made on each branch.
var chosen := PackedInt32Array()


func _init(policy: GdqnPolicy, actor: GdqnActor) -> void:
	var layout := policy.actions
	names = layout.choice_names()
	chosen = layout.choice_indices(actor.choices)
	values.resize(layout.choice_count)
	values.fill(-INF)
	if policy.is_joint:
		_take_best_joint_actions(layout, actor.q_values)
	else:
		_take_head_values(layout, actor.q_values)


func _take_best_joint_actions(layout: GdqnActionLayout, q_values: PackedFloat32Array) -> void:
	for action in q_values.size():
		for choice in layout.choice_indices(layout.unravel(action)):
			values[choice] = maxf(values[choice], q_values[action])


## An action's Q-value is the mean of its choices' outputs.
func _take_head_values(layout: GdqnActionLayout, outputs: PackedFloat32Array) -> void:
	var best_sum := 0.0
	for choice in chosen:
		best_sum += outputs[choice]
	var first := 0
	for branch in chosen.size():
		var other_branches := best_sum - outputs[chosen[branch]]
		for choice in range(first, first + layout.sizes[branch]):
			values[choice] = (other_branches + outputs[choice]) / chosen.size()
		first += layout.sizes[branch]
