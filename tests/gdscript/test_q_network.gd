extends "case.gd"


func test_a_network_worked_by_hand() -> void:
	var network := GdqnQNetwork.new()
	network.add_layer([1, 2, -1, -1, 0, 3], [0, 1, -1])
	network.add_layer([1, 10, 2, -1, 10, 0], [0.5, 0])
	# The hidden layer is relu(5, -2, 5) = (5, 0, 5).
	check_equal(network.q_values([1, 2]), PackedFloat32Array([15.5, -5]))


func test_greedy_finds_the_best_of_negative_values() -> void:
	check_equal(GdqnQNetwork.greedy([-3, -2, -0.5, -1]), 2)


func test_the_first_of_equals_wins() -> void:
	check_equal(GdqnQNetwork.greedy([-3, -1, -1]), 1)


func test_the_overlay_keeps_the_best_of_many_actions() -> void:
	var overlay := GdqnQOverlay.new()
	add_child(overlay)
	overlay.show_decision(range(50).map(str), range(-50, 0), true)
	check_equal(overlay.shown_actions(), range(40, 50))
