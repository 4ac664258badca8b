extends "case.gd"

const CROSSER := preload("res://game/agent/crosser.tscn")


func test_it_plays_turns_until_a_trainer_arrives() -> void:
	var crosser: Crosser = CROSSER.instantiate()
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


func test_it_leaves_a_frozen_agent_to_its_own_player() -> void:
	var crossers: Array[Crosser] = []
	for _crosser in 2:
		crossers.append(CROSSER.instantiate())
		add_child(crossers[-1])
	var players := [GdqnPolicyPlayer.new(), GdqnPolicyPlayer.new()]
	players[1].plays_in_training = true
	players[1].agents.append(crossers[1])
	for player: GdqnPolicyPlayer in players:
		player.policy_file = "res://policies/highway.json"
		player.seconds_per_turn = 0.0
		add_child(player)
	players[0].step()
	check_equal([crossers[0].arena.steps, crossers[1].arena.steps], [1, 0])
