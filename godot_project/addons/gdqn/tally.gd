class_name GdqnTally
extends RefCounted
## The reward parts and stats that an agent has gathered.

## The sum of each reward part.
var parts := {}

var _stat_sums := {}
var _stat_counts := {}


func add_part(part: String, value: float) -> void:
	parts[part] = parts.get(part, 0.0) + value


func add_stat(stat: String, value: float) -> void:
	_stat_sums[stat] = _stat_sums.get(stat, 0.0) + value
	_stat_counts[stat] = _stat_counts.get(stat, 0) + 1


func take_parts() -> Dictionary:
	var taken := parts
	parts = {}
	return taken


func take_stats() -> Dictionary:
	var means := {}
	for stat: String in _stat_sums:
		means[stat] = _stat_sums[stat] / _stat_counts[stat]
	_stat_sums.clear()
	_stat_counts.clear()
	return means
