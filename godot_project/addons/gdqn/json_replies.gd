class_name GdqnJsonReplies
extends RefCounted
## Steps as the godot-rl protocol has them: JSON, with an entry for each agent that it declared.

var _behaviors: Array[GdqnBehavior]
## For each behaviour, the position of its first agent.
var _starts := {}
var _agent_count := 0
var _asked: Array[GdqnSeat] = []


func _init(behaviors: Array[GdqnBehavior]) -> void:
	_behaviors = behaviors
	for behavior in behaviors:
		_starts[behavior] = _agent_count
		_agent_count += behavior.id_count


func env_info() -> Dictionary:
	var info := {"type": "env_info", "n_agents": _agent_count}
	var lists := {"observation_space": [], "action_space": [], "agent_policy_names": []}
	for behavior in _behaviors:
		for _id in behavior.id_count:
			lists["observation_space"].append(behavior.observations.space)
			lists["action_space"].append(behavior.actions.space)
			lists["agent_policy_names"].append(behavior.name)
	if _behaviors.size() == 1:
		lists["observation_space"] = _behaviors[0].observations.space
		lists["action_space"] = _behaviors[0].actions.space
	return info.merged(lists)


## [param seats] in the order of the protocol's lists.
func ordered(seats: Array[GdqnSeat]) -> Array[GdqnSeat]:
	var result: Array[GdqnSeat] = []
	result.resize(_agent_count)
	for seat in seats:
		if _position(seat) < _agent_count:
			result[_position(seat)] = seat
	return result


func message(type: String, due: Array[GdqnSeat], endings: Array[GdqnEnding]) -> Dictionary:
	var reply := {"type": type, "obs": [], "reward": [], "done": [], "info": []}
	_asked = ordered(due)
	for seat in _asked:
		reply["obs"].append(seat.behavior.observations.plain(seat.agent.get_obs()))
		reply["info"].append(GdqnAgentGroup.info_of(seat.agent))
		reply["reward"].append(seat.take_reward())
		reply["done"].append(false)
	for ending in endings:
		var position := _position(ending.seat)
		if position >= _agent_count or reply["done"][position]:
			continue
		var info := ending.info.duplicate()
		if info.get("terminal_observation") is Dictionary:
			var layout := ending.seat.behavior.observations
			info["terminal_observation"] = layout.plain(info["terminal_observation"])
		reply["info"][position] = info
		reply["reward"][position] = ending.reward
		reply["done"][position] = true
	return reply


func act(actions: Array) -> void:
	for position in _asked.size():
		_asked[position].act(whole_numbers(actions[position]))


## JSON has only floats, but a discrete action must be an int for [code]match[/code] to see it.
static func whole_numbers(action: Dictionary) -> Dictionary:
	var result := {}
	for key: String in action:
		result[key] = int(action[key]) if action[key] is float else action[key]
	return result


func _position(seat: GdqnSeat) -> int:
	return _starts[seat.behavior] + seat.id
