class_name GdqnActor
extends RefCounted
## Chooses one agent's actions with a policy, and remembers its history.
## Python's Actor makes the same choices.

## Lower its level to make the agent weaker. Several actors may share one.
var difficulty := GdqnDifficulty.new()
## After [method choose], one value per network output; -INF where the mask forbids it.
var q_values := PackedFloat32Array()
## After [method choose], the chosen output of each of the network's heads.
var outputs := PackedInt32Array()
## After [method choose], the choice on each branch.
var choices: PackedInt32Array:
	get:
		return _policy.actions.unravel(outputs[0]) if _policy.is_joint else _head_choices

var _policy: GdqnPolicy
var _agent: Node
var _head_choices := PackedInt32Array()
## The latest observations, newest first, each followed by the action that led to it, one-hot.
var _history := PackedFloat32Array()
var _last_action := PackedFloat32Array()


## [param agent] must have passed [method GdqnPolicy.fit].
func _init(policy: GdqnPolicy, agent: Node) -> void:
	_policy = policy
	_agent = agent
	start_episode()


## Clears the history.
func start_episode() -> void:
	_history.clear()
	_last_action.resize(_policy.actions.choice_count)
	_last_action.fill(0.0)


## A legal action for [code]set_action()[/code], by default the best.
## Empty if the policy now has a problem.
func choose() -> Dictionary:
	var observation: Dictionary = _agent.get_obs()
	var inputs := _policy.flatten(observation)
	var legal := _legal(observation)
	if _policy.problem:
		return {}
	q_values = _policy.network.q_values(_remember(inputs) if _policy.history else inputs)
	if legal:
		_apply_mask(legal)
	outputs.clear()
	_head_choices = PackedInt32Array()
	var first := 0
	for size in _policy.head_sizes:
		_head_choices.append(difficulty.pick(q_values.slice(first, first + size)))
		outputs.append(first + _head_choices[-1])
		first += size
	if _policy.history:
		_note_action()
	return _policy.action(outputs[0]) if _policy.is_joint else _policy.actions.action(choices)


## 1 or 0 for each choice of each branch; empty for an agent with no mask.
func _legal(observation: Dictionary) -> PackedFloat32Array:
	var actions := _policy.actions
	var legal := PackedFloat32Array()
	if _agent.has_method(&"get_action_mask"):
		legal = actions.mask(_agent.get_action_mask())
	elif observation.has(actions.MASK_KEY):
		var numbers := GdqnObservationLayout.numbers(observation[actions.MASK_KEY])
		legal = actions.mask(actions.listed_in(numbers))
	else:
		return legal
	var blocked := actions.blocked_key(legal)
	if actions.problem:
		_policy.problem = actions.problem
	elif blocked and _agent.get("needs_reset") == true:
		legal.clear()  # Its episode is over, and the action will be ignored.
	elif blocked:
		var complaint := "The action mask of '%s' allows no choice of '%s'. Leave one legal."
		_policy.problem = complaint % [_agent.name, blocked]
	return legal


func _apply_mask(legal: PackedFloat32Array) -> void:
	var starts := _policy.actions.starts
	for output in q_values.size():
		if not _policy.is_joint:
			q_values[output] = q_values[output] if legal[output] else -INF
			continue
		for key: String in starts:
			if not legal[starts[key] + _policy.joint_actions[output][key]]:
				q_values[output] = -INF


## The network's input. An episode's first observation fills the whole history.
func _remember(inputs: PackedFloat32Array) -> PackedFloat32Array:
	var frame := inputs + _last_action
	var length := frame.size() * _policy.history
	_history = frame + _history
	while _history.size() < length:
		_history.append_array(frame)
	_history.resize(length)
	return _history


func _note_action() -> void:
	_last_action.fill(0.0)
	for index in _policy.actions.choice_indices(choices):
		_last_action[index] = 1.0
