extends GdqnAIController
## The runner's agent, whose reset restarts the round for both. The hunter's needs no script.

signal round_requested


func reset() -> void:
	round_requested.emit()
