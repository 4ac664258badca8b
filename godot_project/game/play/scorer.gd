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
	var policy := request.policy_for(loader.level)
	if not policy.fit(get_child(0)):
		return policy.problem
	for index in get_child_count():
		var crosser: Crosser = get_child(index)
		GdqnAgentGroup.set_seed(crosser, request.run_seed, index)
		crosser.reset()
		for _episode in int(request.quotas[index]):
			_play_episode(crosser, policy)
	return policy.problem


func _play_episode(crosser: Crosser, policy: GdqnPolicy) -> void:
	var steps := 0
	var actor := GdqnActor.new(policy, crosser)
	while not crosser.done:
		var action := actor.choose()
		if policy.problem:
			return
		crosser.set_action(action)
		steps += 1
	var info: Dictionary = GdqnAgentGroup.take_ending(crosser)
	_endings.append(PlayRequest.ending(info, GdqnAgentGroup.take_reward(crosser), steps))
