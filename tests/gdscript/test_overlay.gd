extends "case.gd"

const SPACE := {
	"jump": {"size": 2, "action_type": "discrete", "names": ["no", "yes"]},
	"steer": {"size": 1, "action_type": "continuous"},
}


func test_it_fits_a_small_window() -> void:
	for window: Vector2 in [Vector2(960, 400), Vector2(320, 180)]:
		var overlay := _overlay_in(window)
		overlay.show_decision(range(50).map(str), range(50), true)
		var covered := overlay.get_global_rect()
		check(Rect2(Vector2.ZERO, window).encloses(covered), str(covered))
		check(covered.get_center().x > window.x * 0.75, str(covered))


func test_dragging_moves_it_but_never_out_of_the_window() -> void:
	var overlay := _overlay_in(Vector2(960, 400))
	overlay.show_decision(["a", "b"], [0.0, 1.0], true)
	var start := overlay.position
	_drag(overlay, Vector2(-300, 40))
	overlay.show_decision(["a", "b"], [1.0, 0.0], false)
	check(overlay.position.is_equal_approx(start + Vector2(-300, 40)), str(overlay.position))
	_drag(overlay, Vector2(-5000, -5000))
	check_equal(overlay.position, Vector2.ONE * overlay.MARGIN)


func test_each_branch_has_its_choice_highlighted() -> void:
	# The same decision from a head for each branch, and from an output for each joint action.
	var heads := _actor(false, [0, 2, 4, 0, 6], [1, 4], [1, 2])
	var joint := _actor(true, [2, 0, 3, 3, 1, 4], [5], [])
	for actor: GdqnActor in [heads, joint]:
		var overlay := _overlay_in(Vector2(960, 400))
		overlay.show_choice(actor._policy, actor, true)
		check_equal(overlay.chosen_names(), ["jump=yes", "steer=1"])
		check_equal(overlay.shown_actions(), range(5))
		check_equal(
			Array(GdqnBranchValues.new(actor._policy, actor).values), [3.0, 4.0, 3.0, 1.0, 4.0]
		)


func _actor(is_joint: bool, q_values: Array, outputs: Array, choices: Array) -> GdqnActor:
	var policy := GdqnPolicy.new("res://policies/tiny.json")
	policy.is_joint = is_joint
	policy.actions = GdqnActionLayout.new(SPACE, 3)
	var actor := GdqnActor.new(policy, self)
	actor.q_values = q_values
	actor.outputs = outputs
	actor._head_choices = choices
	return actor


func _overlay_in(window: Vector2) -> GdqnQOverlay:
	var viewport := SubViewport.new()
	viewport.size = window
	var overlay := GdqnQOverlay.new()
	viewport.add_child(overlay)
	add_child(viewport)
	return overlay


func _drag(overlay: Control, by: Vector2) -> void:
	var button := InputEventMouseButton.new()
	button.button_index = MOUSE_BUTTON_LEFT
	button.pressed = true
	button.position = overlay.get_global_rect().get_center()
	var motion := InputEventMouseMotion.new()
	motion.position = button.position + by
	motion.relative = by
	motion.button_mask = MOUSE_BUTTON_MASK_LEFT
	var release := button.duplicate()
	release.pressed = false
	for event: InputEvent in [button, motion, release]:
		overlay.get_viewport().push_input(event)
