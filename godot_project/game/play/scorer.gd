extends Node
## Plays a request's episodes as fast as it can, with no visuals, then quits.
## Arenas are seeded as a trainer seeds them, so these are the episodes of [code]gdqn eval[/code].

const CROSSER := preload("res://game/agent/crosser.tscn")

## Set by the main scene.
var defaults: Dictionary

var _endings: Array[Dictionary] = []


func _ready() -> void:
	get_tree().quit()
	var request := PlayRequest.new(defaults)
	request.report(_endings, _score(request))


## Returns what went wrong, if anything did.
func _score(request: PlayRequest) -> String:
	var loader := LevelLoader.new(request.level_name, request.rewards)
	if loader.problem:
		return loader.problem
	for _quota: float in request.quotas:
		var crosser: Crosser = CROSSER.instantiate()
		crosser.level = loader.level
		add_child(crosser)
	var group := GdqnAgentGroup.new(get_children())
	group.set_seed(request.run_seed)
	group.reset()
	var policy := request.policy_for(loader.level)
	policy.fit(group.agents[0])
	for index in group.agents.size():
		for _episode in int(request.quotas[index]):
			_play_episode(group.agents[index], policy)
	return policy.problem


func _play_episode(crosser: Crosser, policy: GdqnPolicy) -> void:
	var steps := 0
	while not policy.problem and not crosser.done:
		var q_values := policy.q_values(crosser.get_obs())
		crosser.set_action(policy.action(GdqnQNetwork.greedy(q_values)))
		steps += 1
	if crosser.done:
		var info: Dictionary = GdqnAgentGroup.take_ending(crosser)
		_endings.append(PlayRequest.ending(info, GdqnAgentGroup.take_reward(crosser), steps))
