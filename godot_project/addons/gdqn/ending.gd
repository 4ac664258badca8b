class_name GdqnEnding
extends RefCounted
## How an agent's episode ended.

var seat: GdqnSeat
## Earned since the agent's last decision, and in the whole episode.
var reward: float
var total_reward: float
var info: Dictionary
## As from [method GdqnSeat.take_reports].
var reports := []
## False for a stretch of play that was no real episode, and so belongs in no score.
var counts: bool
## Whether the agent has left the game.
var is_last := false


## Closes the episode of [param of_seat], whose total already holds [param last_reward].
func _init(of_seat: GdqnSeat, last_reward: float, last_info: Dictionary) -> void:
	seat = of_seat
	reward = last_reward
	info = last_info
	if GdqnAIController.has_reports:
		reports = seat.take_reports()
	total_reward = seat.total_reward
	counts = seat.is_playing
	seat.total_reward = 0.0
	seat.is_playing = false
	seat.frames_left = 0
