extends "case.gd"


func test_it_plays_turns_until_a_trainer_arrives() -> void:
	var crosser: Crosser = load("res://game/agent/crosser.tscn").instantiate()
	var link := GdqnTrainerLink.new()
	link.listen_in_editor = false
	var player := GdqnPolicyPlayer.new()
	player.policy_file = "res://policies/highway.json"
	player.seconds_per_turn = 0.0
	for node: Node in [crosser, link, player]:
		add_child(node)
	for _frame in 3:
		await get_tree().physics_frame
	check_equal(crosser.arena.steps, 0)
	player.step()
	check_equal(crosser.arena.steps, 1)
	link.trainer_arrived.emit({})
	player.step()
	check_equal(crosser.arena.steps, 1)
