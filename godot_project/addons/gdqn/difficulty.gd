class_name GdqnDifficulty
extends RefCounted
## Makes an agent weaker: it draws among the legal actions, and prefers those of higher value.
##
## An action's chance falls by a factor of e for each "temperature" that its Q-value is below the
## best one's. The temperature is a share of the usual gap between the best and an average action,
## so the units of the rewards do not matter. Small mistakes are common, and blunders rare.

## That share, at a level of 0.
const HOTTEST := 0.75
## The usual gap is a mean over about this many choices.
const MEMORY := 1000

## From 0 to 1, at which the best action is always taken.
var level := 1.0

var _usual_gap := 0.0
var _choices := 0


## The index of one of [param values], in which -INF is illegal. The global generator draws it.
func pick(values: PackedFloat32Array) -> int:
	var best := GdqnQNetwork.greedy(values)
	if level >= 1.0:
		return best
	_note_gap(values, values[best])
	var temperature := HOTTEST * (1.0 - maxf(level, 0.0)) * _usual_gap
	if temperature <= 0.0:
		return best
	var sums := PackedFloat64Array()
	var total := 0.0
	for value in values:
		total += exp((value - values[best]) / temperature)
		sums.append(total)
	var drawn := sums.bsearch(randf() * total, false)
	return drawn if drawn < values.size() else best


func _note_gap(values: PackedFloat32Array, best: float) -> void:
	var legal_count := 0
	var gaps := 0.0
	for value in values:
		if is_finite(value):
			legal_count += 1
			gaps += best - value
	if legal_count > 1:
		_choices = mini(_choices + 1, MEMORY)
		_usual_gap += (gaps / (legal_count - 1) - _usual_gap) / _choices
