class_name Scoreboard
extends RefCounted
## How the episodes on one level have ended.

var crossings := 0
var failures := 0
## Crossings in a row.
var streak := 0
var best_streak := 0


func count(outcome: Arena.Outcome) -> void:
	if outcome == Arena.Outcome.GOAL:
		crossings += 1
		streak += 1
		best_streak = maxi(best_streak, streak)
	else:
		failures += 1
		streak = 0


func details() -> String:
	return "%d failed  ·  best run %d" % [failures, best_streak]
