class_name GdqnCast
extends RefCounted
## The agents that a trainer drives: sorted into behaviours, seeded and reset.

## Added to an agent's number for each agent that is seeded after a reset, to keep them apart.
const LATE_NUMBERS := 1 << 20

var roster: GdqnRoster
var behaviors: Array[GdqnBehavior] = []
## Set it once the trainer knows the behaviours. A new one is then a [member problem].
var is_declared := false
var problem := ""

var _tree: SceneTree
var _action_bins: int
var _seed := 0
var _next_number := 0
var _number_step := 1


func _init(tree: SceneTree, action_repeat: int, action_bins: int) -> void:
	_tree = tree
	_action_bins = action_bins
	roster = GdqnRoster.new(tree, action_repeat, _training_agents)
	roster.seated.connect(_on_seated)
	roster.dismissed.connect(_on_dismissed)


## Adds the behaviours of a scene that the game spawns later.
func preview(scene: PackedScene) -> void:
	var instance := scene.instantiate()
	_tree.current_scene.add_child(instance)
	for agent in _training_agents():
		var is_inside: bool = agent == instance or instance.is_ancestor_of(agent)
		if is_inside and not GdqnAgentGroup.problem_of(agent):
			_behavior_of(agent)
	instance.free()


## Gives each continuous axis [param count] choices.
func set_action_bins(count: int) -> void:
	_action_bins = count
	for behavior in behaviors:
		behavior.actions = GdqnActionLayout.new(behavior.actions.space, count)


func set_seed(run_seed: int, first_agent := 0) -> void:
	seed(run_seed + first_agent)
	_seed = run_seed
	_next_number = first_agent
	_number_step = 1
	for seat in roster.seats:
		_give_seed(seat)
	_next_number = first_agent + LATE_NUMBERS
	_number_step = LATE_NUMBERS


func reset() -> void:
	for seat in roster.seats:
		seat.is_resting = false
		seat.is_playing = false
		seat.has_ended_before = false
		seat.frames_left = 0
		if seat.is_present():
			GdqnAgentGroup.reset(seat.agent)


## Whether a Godot RL Agents controller has yet to carry out [method reset].
func is_resetting() -> bool:
	roster.refresh()
	return roster.seats.any(
		func(seat: GdqnSeat) -> bool: return seat.resets_later and seat.agent.needs_reset
	)


## Drops the rewards and endings that a reset has caused.
func forget() -> void:
	roster.endings.clear()
	for seat in roster.seats:
		seat.forget()


## [param address] is a behaviour's index and an agent's id. Null if that agent has left.
func seat_at(address: Array) -> GdqnSeat:
	var behavior := behaviors[int(address[0])]
	for seat in roster.seats:
		if seat.id == int(address[1]) and seat.behavior == behavior and seat.is_present():
			return seat
	return null


## An agent whose spaces are no longer its behaviour's, or null. It looks at one of each behaviour.
func changed_agent() -> Node:
	var seen := {}
	for seat in roster.seats:
		if seat.is_present() and not seen.has(seat.behavior):
			seen[seat.behavior] = true
			var now := GdqnBehavior.new(seat.agent, _action_bins)
			var has_same_names := now.observations.names == seat.behavior.observations.names
			if not (has_same_names and now.equals(seat.behavior)):
				return seat.agent
	return null


func has_agent_with(method: StringName) -> bool:
	return roster.seats.any(func(seat: GdqnSeat) -> bool: return seat.agent.has_method(method))


func _training_agents() -> Array[Node]:
	var agents := _tree.get_nodes_in_group(GdqnAgentGroup.GROUP)
	for player in _tree.get_nodes_in_group(GdqnTrainerLink.PLAYERS):
		if player.plays_in_training:
			agents = agents.filter(func(agent: Node) -> bool: return not player.drives(agent))
	return agents


func _on_seated(seat: GdqnSeat) -> void:
	_behavior_of(seat.agent).admit(seat)
	if is_declared:
		_give_seed(seat)


func _on_dismissed(seat: GdqnSeat) -> void:
	seat.behavior.release(seat)


func _behavior_of(agent: Node) -> GdqnBehavior:
	var own := GdqnBehavior.new(agent, _action_bins)
	for behavior in behaviors:
		if behavior.equals(own):
			return behavior
	if is_declared:
		problem = (
			"The agent '%s' has a behaviour name or spaces that no agent had at the start. "
			+ "Add its scene to Spawned Scenes in the GdqnTrainerLink."
		)
		problem %= agent.name
	behaviors.append(own)
	return own


func _give_seed(seat: GdqnSeat) -> void:
	GdqnAgentGroup.set_seed(seat.agent, _seed, _next_number)
	_next_number += _number_step
