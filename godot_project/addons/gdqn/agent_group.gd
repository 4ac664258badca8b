class_name GdqnAgentGroup
extends RefCounted
## The nodes in the [code]AGENT[/code] group, driven through the methods they have. They may
## extend [GdqnAIController], the Godot RL Agents controllers, or neither.

const GROUP := &"AGENT"
const REQUIRED: Array[StringName] = [&"get_obs", &"get_action_space", &"set_action", &"get_reward"]

var agents: Array[Node] = []
## Why the agents cannot be driven; empty when they can.
var problem := ""
var layout: GdqnObservationLayout


func _init(nodes: Array[Node]) -> void:
	agents = nodes
	if agents.is_empty():
		problem = "The scene has no agent. Add your AIController to the AGENT group."
		return
	for agent in agents:
		for method in REQUIRED:
			if not agent.has_method(method):
				problem = "The agent '%s' has no %s(). Add that method." % [agent.name, method]
				return
	layout = GdqnObservationLayout.new(agents[0])


## Tells Godot RL Agents controllers who decides: [code]"model"[/code] or [code]"human"[/code].
func set_heuristic(who: String) -> void:
	for agent in agents:
		if agent.has_method(&"set_heuristic"):
			agent.set_heuristic(who)


## Gives each agent that has [code]set_seed(int)[/code] a stream of its own. The streams depend
## only on an agent's number, so splitting agents over processes changes nothing.
func set_seed(run_seed: int, first_agent := 0) -> void:
	seed(run_seed + first_agent)
	for index in agents.size():
		if agents[index].has_method(&"set_seed"):
			var digest := ("%d/%d" % [run_seed, first_agent + index]).md5_buffer()
			agents[index].set_seed(digest.decode_s64(0))


## Godot RL Agents games reset on their next physics frame; others reset at once.
func reset() -> void:
	for agent in agents:
		if "needs_reset" in agent:
			agent.needs_reset = true
		elif agent.has_method(&"reset"):
			agent.reset()


## Drops rewards and endings, so that a reset does not count as an episode.
func forget() -> void:
	for agent in agents:
		take_reward(agent)
		take_ending(agent)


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
