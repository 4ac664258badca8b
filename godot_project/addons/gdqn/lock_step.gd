class_name GdqnLockStep
extends RefCounted
## Makes all of a roster's agents decide together, as a VecEnv and Godot RL Agents' Sync node do.

var _roster: GdqnRoster
var _action_repeat: int
var _frames_left := 0
## The agents whose episodes ended while the others were still in mid-step.
var _early: Array[GdqnSeat] = []


func _init(roster: GdqnRoster, action_repeat: int) -> void:
	_roster = roster
	_action_repeat = action_repeat


## As [method GdqnRoster.due], but it returns every agent or none.
func due(frames: int) -> Array[GdqnSeat]:
	_roster.refresh()
	_frames_left -= frames
	var ended_now: Array[GdqnSeat] = []
	var is_anyone_playing := false
	for seat in _roster.seats:
		# Only gdqn's controller has reset by the time that it is done.
		var may_end_now := _frames_left <= 0 or seat.agent is GdqnAIController
		var is_running := seat.is_playing and seat.can_end
		if is_running and may_end_now and seat.agent.get_done():
			_roster.end(seat)
			ended_now.append(seat)
		is_anyone_playing = is_anyone_playing or seat.is_playing
	if _frames_left > 0 and is_anyone_playing:
		_early.append_array(ended_now)
		return []
	_restart_early_ones()
	return _roster.seats


## Call it once the agents from [method due] have acted.
func finish_decisions() -> void:
	_frames_left = _action_repeat


## They have run on under their old action, so their new episodes start afresh.
func _restart_early_ones() -> void:
	for seat in _early:
		if seat.is_present() and not seat.is_playing:
			GdqnAgentGroup.reset(seat.agent)
			seat.forget()
	_early.clear()
