class_name GdqnRoster
extends RefCounted
## The agents that are in the game now: who must decide, and whose episode has ended.
## Training and [GdqnPolicyPlayer] both use it, so an agent ships with the timing that it learned.

signal seated(seat: GdqnSeat)
signal dismissed(seat: GdqnSeat)

var seats: Array[GdqnSeat] = []
## The endings that nobody has taken yet.
var endings: Array[GdqnEnding] = []
## Why an agent cannot be driven; empty when all can.
var problem := ""

var _tree: SceneTree
var _action_repeat: int
var _find_agents: Callable
var _has_changed := true
var _group_size := 0
## The set of [GdqnCopyTree] whose scene is being replaced.
var _leaving := {}
## The set of those in whose current scene an episode has ended.
var _with_ending := {}
var _just_ended: Array[GdqnSeat] = []


## [param find_agents] returns the nodes to drive.
func _init(tree: SceneTree, action_repeat: int, find_agents: Callable) -> void:
	_tree = tree
	_action_repeat = action_repeat
	_find_agents = find_agents
	tree.node_added.connect(_on_node_added)


## The agents that must decide now, [param frames] physics frames after the last call. Call it
## with 0 as a frame starts too, for episodes that physics signals and timers have ended.
func due(frames: int) -> Array[GdqnSeat]:
	refresh()
	_reopen_endings()
	var found: Array[GdqnSeat] = []
	var is_frame_start := frames == 0 and _action_repeat > 0
	for seat in seats:
		if seat.is_resting:
			continue
		if seat.can_end and seat.agent.get_done():
			end(seat)
			if is_frame_start:
				_just_ended.append(seat)
		if seat.advance(frames, is_frame_start):
			found.append(seat)
	return found


## False too when there is no agent.
func is_all_resting() -> bool:
	for seat in seats:
		if not seat.is_resting:
			return false
	return not seats.is_empty()


## Call it once the agents from [method due] have acted.
func finish_decisions() -> void:
	for seat in _just_ended:
		if seat.is_present() and seat.agent is GdqnAIController:
			seat.agent.ended_this_frame = true


## Takes the ending of an agent that is done.
func end(seat: GdqnSeat) -> void:
	var reward := seat.take_reward()
	endings.append(GdqnEnding.new(seat, reward, GdqnAgentGroup.take_ending(seat.agent)))
	GdqnAgentGroup.draw_parameters(seat.agent)
	seat.has_ended_before = true
	_with_ending[seat.copy] = true


func take_endings() -> Array[GdqnEnding]:
	var taken := endings
	endings = []
	return taken


## Call it as a whole scene is replaced, which is no agent's own doing.
func note_scene_leaving(copy: GdqnCopyTree) -> void:
	_leaving[copy] = true


## Lets go of the agents that have left, and seats the new ones.
func refresh() -> void:
	var group_size := _tree.get_node_count_in_group(GdqnAgentGroup.GROUP)
	if not _has_changed and group_size == _group_size:
		return
	_has_changed = false
	_group_size = group_size
	var newcomers := {}
	for agent: Node in _find_agents.call():
		newcomers[agent.get_instance_id()] = agent
	var staying: Array[GdqnSeat] = []
	for seat in seats:
		if seat.is_present() and newcomers.erase(seat.agent.get_instance_id()):
			staying.append(seat)
		else:
			_dismiss(seat)
	seats = staying
	for copy: GdqnCopyTree in _leaving:
		_with_ending.erase(copy)
	_leaving.clear()
	for agent: Node in newcomers.values():
		_seat(agent)


func _seat(agent: Node) -> void:
	var fault := GdqnAgentGroup.problem_of(agent)
	if fault:
		problem = fault
		return
	var seat := GdqnSeat.new(agent, _action_repeat)
	seats.append(seat)
	agent.tree_exiting.connect(_on_exiting.bind(weakref(seat)))
	var scene := seat.copy.current_scene
	if scene and not scene.tree_exiting.is_connected(note_scene_leaving):
		scene.tree_exiting.connect(note_scene_leaving.bind(seat.copy))
	GdqnAgentGroup.hand_to_model(agent)
	seated.emit(seat)


## Leaving the game ends an agent's episode. That is not scored if the agent has ended episodes
## by itself before, or if another agent's ending made the scene reload.
func _dismiss(seat: GdqnSeat) -> void:
	var has_own_ending := seat.parting_info != null
	var info: Dictionary = seat.parting_info if has_own_ending else {"outcome": "removed"}
	seat.total_reward += seat.parting_reward
	var ending := GdqnEnding.new(seat, seat.parting_reward, info)
	ending.is_last = true
	var is_interrupted := _leaving.has(seat.copy) and _with_ending.has(seat.copy)
	if not has_own_ending and (seat.has_ended_before or is_interrupted):
		ending.counts = false
		info["TimeLimit.truncated"] = is_interrupted or seat.parting_reward == 0.0
	endings.append(ending)
	dismissed.emit(seat)


func _reopen_endings() -> void:
	for seat in _just_ended:
		if seat.is_present() and seat.agent is GdqnAIController:
			seat.agent.ended_this_frame = false
	_just_ended.clear()


func _on_node_added(_node: Node) -> void:
	_has_changed = true


## The agent keeps its reward and its ending, as it may only be moving to another parent.
func _on_exiting(reference: WeakRef) -> void:
	var seat: GdqnSeat = reference.get_ref()
	_has_changed = true
	if seat == null:
		return
	var is_done: bool = seat.can_end and seat.agent.get_done()
	seat.parting_reward = seat.agent.get_reward()
	seat.gather_reports()
	seat.parting_info = null
	if is_done:
		seat.parting_info = GdqnAgentGroup.info_of(seat.agent)
		_with_ending[seat.copy] = true
