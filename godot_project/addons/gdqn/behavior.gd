class_name GdqnBehavior
extends RefCounted
## The agents that share a policy: those with the same name and the same spaces.

var name: String
var observations: GdqnObservationLayout
var actions: GdqnActionLayout
## Whether its agents have [code]get_action_mask()[/code].
var has_mask: bool
var decides_on_demand: bool
## How many ids have been given out.
var id_count := 0

var _free_ids: Array[int] = []


func _init(agent: Node, action_bins: int) -> void:
	name = GdqnAgentGroup.behavior_of(agent)
	observations = GdqnObservationLayout.new(agent)
	actions = GdqnActionLayout.new(agent.get_action_space(), action_bins)
	has_mask = agent.has_method(&"get_action_mask")
	decides_on_demand = agent.has_method(&"needs_decision")


func equals(other: GdqnBehavior) -> bool:
	return (
		name == other.name
		and has_mask == other.has_mask
		and observations.space == other.observations.space
		and actions.space == other.actions.space
	)


## Gives [param seat] the lowest free id.
func admit(seat: GdqnSeat) -> void:
	seat.behavior = self
	if _free_ids:
		seat.id = _free_ids.pop_front()
	else:
		seat.id = id_count
		id_count += 1


func release(seat: GdqnSeat) -> void:
	_free_ids.insert(_free_ids.bsearch(seat.id), seat.id)


func declaration() -> Dictionary:
	return {
		"name": name,
		"n_agents": id_count,
		"observation_space": observations.space,
		"observation_names": observations.names,
		"action_space": actions.space,
		"has_mask": has_mask,
		"on_demand": decides_on_demand,
	}
