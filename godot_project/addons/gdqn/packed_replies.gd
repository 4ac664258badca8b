class_name GdqnPackedReplies
extends RefCounted
## Decisions as packed frames, for gdqn's trainer. docs/formats.md gives their bytes.

## A packed frame starts with this 32-bit number; JSON starts with a brace.
const PACKED := 0
## In place of a choice: the trainer needs nothing more from this agent until the next reset.
const REST := -1
## JSON is padded with this byte, so that the next block's numbers are aligned.
const SPACE := 32

## Why the last frame could not be made; empty when it could.
var problem := ""

var _behaviors: Array[GdqnBehavior]
## For each behaviour, its agents in the last frame.
var _asked: Array[Array] = []


func _init(behaviors: Array[GdqnBehavior]) -> void:
	_behaviors = behaviors


func frame(due: Array[GdqnSeat], endings: Array[GdqnEnding]) -> PackedByteArray:
	var bytes := PackedInt32Array([PACKED]).to_byte_array()
	_asked = []
	for behavior in _behaviors:
		var seats := due
		var ended := endings
		if _behaviors.size() > 1:
			seats = due.filter(func(seat: GdqnSeat) -> bool: return seat.behavior == behavior)
			ended = endings.filter(func(x: GdqnEnding) -> bool: return x.seat.behavior == behavior)
		_asked.append(seats.duplicate())
		bytes.append_array(_block(behavior, seats, ended))
	return bytes


## Carries out the trainer's answer to the last frame.
func act(answer: PackedByteArray) -> void:
	var choices := answer.to_int32_array()
	var next := 1
	for index in _behaviors.size():
		var actions := _behaviors[index].actions
		var branch_count := actions.sizes.size()
		for seat: GdqnSeat in _asked[index]:
			if choices[next] == REST:
				seat.is_resting = true
			else:
				seat.act(actions.action(choices, next))
			next += branch_count


func _block(
	behavior: GdqnBehavior, seats: Array[GdqnSeat], endings: Array[GdqnEnding]
) -> PackedByteArray:
	var layout := behavior.observations
	var ids := PackedInt32Array()
	var rows := PackedFloat32Array()
	var text := {"endings": [], "obs": []}
	var rewards := PackedFloat32Array()
	var has_mask := behavior.has_mask
	for seat in seats:
		var id := seat.id
		ids.append(id)
		_add_observation(layout, id, seat.agent.get_obs(), rows, text)
		if has_mask:
			_add_mask(behavior.actions, seat.agent.get_action_mask(), rows)
		rewards.append(seat.take_reward())
	for ending in endings:
		var info := ending.info.duplicate()
		var last: Variant = info.get("terminal_observation")
		if last is Dictionary:
			_add_observation(layout, ending.seat.id, last, rows, text)
			if behavior.has_mask:
				_add_mask(behavior.actions, info.get("terminal_mask", {}), rows)
		info.erase("terminal_observation")
		info.erase("terminal_mask")
		rewards.append(ending.reward)
		var flags := [last is Dictionary, ending.counts, ending.is_last]
		text["endings"].append([ending.seat.id, flags, info])
	if GdqnAIController.has_reports:
		text["reports"] = _reports(seats, endings)
	var json := JSON.stringify(text, "", false).to_utf8_buffer()
	while json.size() % 4:
		json.append(SPACE)
	var header := PackedInt32Array([ids.size(), rewards.size() + rows.size(), json.size()])
	return (header + ids).to_byte_array() + (rewards + rows).to_byte_array() + json


func _reports(seats: Array[GdqnSeat], endings: Array[GdqnEnding]) -> Array:
	var reports := []
	for row in seats.size() + endings.size():
		var is_ending := row >= seats.size()
		var own := endings[row - seats.size()].reports if is_ending else seats[row].take_reports()
		if own:
			reports.append([row] + own)
	return reports


func _add_observation(
	layout: GdqnObservationLayout,
	id: int,
	observation: Dictionary,
	rows: PackedFloat32Array,
	text: Dictionary
) -> void:
	if layout.has_camera:
		text["obs"].append(layout.plain(observation))
		return
	var inputs := layout.flatten(observation)
	rows.append_array(inputs)
	if inputs.size() != layout.width and not problem:
		var cause := "Agent %d sent %d observation values but declared %d. "
		var remedy := "Make get_obs() return the same keys and sizes on every step."
		problem = cause % [id, inputs.size(), layout.width] + remedy


func _add_mask(actions: GdqnActionLayout, listed: Dictionary, rows: PackedFloat32Array) -> void:
	rows.append_array(actions.mask(listed))
	if actions.problem:
		problem = actions.problem
