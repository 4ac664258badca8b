class_name GdqnReplies
extends RefCounted
## What the game tells the trainer about its agents, as JSON or as a packed frame.

## The version of gdqn's additions to the godot-rl protocol.
const VERSION := 1
## A packed frame starts with this 32-bit number; JSON starts with a brace.
const PACKED := 0
## In place of an action: the trainer needs nothing more from this agent until the next reset.
const REST := -1


static func env_info(group: GdqnAgentGroup, action_repeat: int, about: Dictionary) -> Dictionary:
	var extras := about.duplicate()
	extras["version"] = VERSION
	extras["godot"] = Engine.get_version_info()["string"]
	extras["observation_names"] = group.layout.names
	extras["action_repeat"] = action_repeat
	return {
		"type": "env_info",
		"n_agents": group.agents.size(),
		"observation_space": group.layout.space,
		"action_space": group.agents[0].get_action_space(),
		"gdqn": extras,
	}


static func json(type: String, group: GdqnAgentGroup) -> Dictionary:
	var reply := {"type": type, "obs": [], "reward": [], "done": [], "info": []}
	for agent in group.agents:
		reply["obs"].append(agent.get_obs())
		reply["info"].append(GdqnAgentGroup.info_of(agent))
		reply["reward"].append(GdqnAgentGroup.take_reward(agent))
		reply["done"].append(GdqnAgentGroup.take_ending(agent) != null)
	return reply


## Two int32 (PACKED and the count of floats); float32 rewards, observations and terminal
## observations; then JSON: [agent, has a terminal observation, info] per ended episode.
static func packed(group: GdqnAgentGroup, choices: PackedInt32Array) -> PackedByteArray:
	var rewards := PackedFloat32Array()
	var observations := PackedFloat32Array()
	var terminal := PackedFloat32Array()
	var endings := []
	var layout := group.layout
	var blank := PackedFloat32Array()
	blank.resize(layout.width)
	for agent in group.agents:
		if choices[rewards.size()] == REST:
			observations.append_array(blank)
			rewards.append(0.0)
			continue
		var inputs := layout.flatten(agent.get_obs())
		if inputs.size() != layout.width:
			return _misfit(rewards.size(), inputs.size(), layout.width)
		observations.append_array(inputs)
		rewards.append(GdqnAgentGroup.take_reward(agent))
		var ending: Variant = GdqnAgentGroup.take_ending(agent)
		if ending != null:
			var info: Dictionary = ending.duplicate()
			if info.has("terminal_observation"):
				terminal.append_array(layout.flatten(info["terminal_observation"]))
			endings.append([rewards.size() - 1, info.erase("terminal_observation"), info])
	var floats := rewards + observations + terminal
	var header := PackedInt32Array([PACKED, floats.size()]).to_byte_array()
	return header + floats.to_byte_array() + JSON.stringify(endings, "", false).to_utf8_buffer()


static func error(message: String) -> Dictionary:
	return {"type": "error", "message": message}


static func _misfit(agent: int, size: int, declared: int) -> PackedByteArray:
	var message := (
		"Agent %d sent %d observation values but declared %d. " % [agent, size, declared]
		+ "Make get_obs() return the same keys and sizes on every step."
	)
	return JSON.stringify(error(message)).to_utf8_buffer()
