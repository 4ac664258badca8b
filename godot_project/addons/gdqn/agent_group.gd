class_name GdqnAgentGroup
extends RefCounted
## What gdqn asks of a node in the [code]AGENT[/code] group, through the methods that it has. It
## may extend [GdqnAIController], a Godot RL Agents controller, or neither.

const GROUP := &"AGENT"
const REQUIRED: Array[StringName] = [&"get_obs", &"get_action_space", &"set_action", &"get_reward"]
## The behaviour of an agent that names none, as in Godot RL Agents.
const SHARED := "shared_policy"


## Why [param agent] cannot be driven; empty when it can.
static func problem_of(agent: Node) -> String:
	for method in REQUIRED:
		if not agent.has_method(method):
			return "The agent '%s' has no %s(). Add that method." % [agent.name, method]
	return ""


static func behavior_of(agent: Node) -> String:
	for property: StringName in [&"behavior_name", &"policy_name"]:
		if agent.get(property):
			return str(agent.get(property))
	return SHARED


## Tells a Godot RL Agents controller that a model decides, and not the keyboard.
static func hand_to_model(agent: Node) -> void:
	if agent.has_method(&"set_heuristic"):
		agent.set_heuristic("model")


## Gives an agent that has [code]set_seed(int)[/code] a stream of its own. It depends only on the
## agent's number, so splitting agents over processes changes nothing.
static func set_seed(agent: Node, run_seed: int, number: int) -> void:
	var digest := ("%d/%d" % [run_seed, number]).md5_buffer()
	if agent.has_method(&"set_seed"):
		agent.set_seed(digest.decode_s64(0))
	if GdqnParameters.wanted:
		GdqnParameters.of(agent).set_seed(digest.decode_s64(8))


## A Godot RL Agents game resets on its next physics frame; any other resets at once.
static func reset(agent: Node) -> void:
	draw_parameters(agent)
	if "needs_reset" in agent:
		agent.needs_reset = true
	elif agent is GdqnAIController:
		agent.restart_episode()
	elif agent.has_method(&"reset"):
		agent.reset()


## A [GdqnAIController] draws its own as it restarts.
static func draw_parameters(agent: Node) -> void:
	if agent is not GdqnAIController:
		GdqnParameters.start_episode(agent)


static func take_reward(agent: Node) -> float:
	var reward: float = agent.get_reward()
	if agent.has_method(&"zero_reward"):
		agent.zero_reward()
	return reward


## The agent's info if its episode has just ended, else null.
static func take_ending(agent: Node) -> Variant:
	if not (agent.has_method(&"get_done") and agent.get_done()):
		return null
	var info := info_of(agent)
	if agent.has_method(&"set_done_false"):
		agent.set_done_false()
	return info


static func info_of(agent: Node) -> Dictionary:
	return agent.get_info() if agent.has_method(&"get_info") else {}
