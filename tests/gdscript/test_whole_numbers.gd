extends "case.gd"


func test_discrete_values_become_ints_and_axes_stay_floats() -> void:
	var action := GdqnJsonReplies.whole_numbers({"jump": 1.0, "turn": [-1.0]})
	check_equal(typeof(action["jump"]), TYPE_INT)
	check_equal(typeof(action["turn"][0]), TYPE_FLOAT)
