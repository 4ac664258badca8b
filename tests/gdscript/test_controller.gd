extends "case.gd"


## Reads its input as a player script does, and notes what it saw in each physics frame.
class Character:
	extends Node2D
	var controller := GdqnAIController.new()
	var seen := []
	@onready var input := GdqnInput.of(self)

	func _init(has_agent := true) -> void:
		var move := GdqnInputAction.new()
		move.name = "Move"
		move.actions = [&"ui_left", &"ui_right"]
		controller.add_child(move)
		if has_agent:
			add_child(controller)
		else:
			controller.free()

	func _physics_process(_delta: float) -> void:
		var is_new := input.is_action_just_pressed(&"ui_right")
		var is_let_go := input.is_action_just_released(&"ui_right")
		seen.append([input.get_axis(&"ui_left", &"ui_right"), is_new, is_let_go])


class Counter:
	extends GdqnAIController
	var resets := 0

	func get_obs() -> Dictionary:
		return super().merged({"ammo": 3, "wind": Vector2.ONE})

	func reset() -> void:
		resets += 1
		add_reward(5.0, "during reset")


class Gauge:
	extends GdqnSensor

	func _init(title: String) -> void:
		name = title

	func get_input_names() -> PackedStringArray:
		return ["level"]

	func read() -> PackedFloat32Array:
		return [name.length()]


func test_agents_and_a_person_each_move_their_own_character() -> void:
	var characters := [Character.new(), Character.new(), Character.new(false)]
	await _frames(1)
	for character: Node in characters:
		add_child(character)
	characters[0].controller.set_action({"move": 1})
	characters[1].controller.set_action({"move": 0})
	Input.action_press(&"ui_right")
	await _frames(2)
	Input.action_release(&"ui_right")
	check_equal(characters.map(func(x: Character) -> float: return x.seen[-1][0]), [-1.0, 0.0, 1.0])


func test_a_person_moves_a_character_until_its_agent_decides() -> void:
	var character := Character.new()
	add_child(character)
	Input.action_press(&"ui_left")
	check(character.input.is_action_pressed(&"ui_left"))
	character.controller.set_action({"move": 0})
	check(not character.input.is_action_pressed(&"ui_left"))
	Input.action_release(&"ui_left")


func test_each_decision_is_just_pressed_for_one_frame() -> void:
	var character := Character.new()
	await _frames(1)
	add_child(character)
	for choice: int in [2, 2, 1]:
		character.controller.set_action({"move": choice})
		await _frames(2)
	var right := [[1.0, true, false], [1.0, false, false]]
	check_equal(character.seen, right + right + [[-1.0, false, true], [-1.0, false, false]])
	var names := ["none", "ui_left", "ui_right"]
	var space := {"move": {"size": 3, "action_type": "discrete", "names": names}}
	check_equal(character.controller.get_action_space(), space)


func test_sensors_are_gathered_and_named_beside_the_controllers_own_inputs() -> void:
	var agent := Counter.new()
	var fuel := Gauge.new("Fuel")
	agent.add_child(fuel)
	agent.add_child(Gauge.new("HullArmour"))
	add_child(agent)
	var layout := GdqnObservationLayout.new(agent)
	var names := ["ammo", "fuel.level", "hull_armour.level", "wind[0]", "wind[1]"]
	check_equal(Array(layout.names), names)
	check_equal(Array(layout.flatten(agent.get_obs())), [3.0, 4.0, 10.0, 1.0, 1.0])
	fuel.free()
	check_equal(Array(agent.get_obs()["obs"]), [10.0])


func test_reward_parts_add_up_to_the_reward_across_an_ending() -> void:
	var agent := Counter.new()
	add_child(agent)
	agent.add_reward(0.5, "coin")
	agent.add_reward(0.5, "coin")
	agent.add_reward(-3.0, "spike")
	agent.record_stat("height", 1.0)
	agent.record_stat("height", 4.0)
	agent.end_episode("lost", false)
	check_equal(agent.get_reward(), -2.0)
	check_equal(agent.take_reward_parts(), {"coin": 1.0, "spike": -3.0})
	check_equal(agent.take_stats(), {"height": 2.5})
	check_equal([agent.take_reward_parts(), agent.take_stats()], [{}, {}])


func test_the_game_restarts_after_each_ending_that_nobody_takes() -> void:
	var agent := Counter.new()
	add_child(agent)
	agent.end_episode("lost", false)
	agent.end_episode("lost", false)
	await _frames(1)
	agent.end_episode("won", true)
	check_equal(agent.resets, 2)


func test_the_time_limit_counts_from_the_episodes_start() -> void:
	var agent := Counter.new()
	agent.max_episode_seconds = 0.5
	add_child(agent)
	await _frames(20)
	agent.restart_episode()
	await _frames(28)
	check(not agent.done)
	await _frames(4)
	check_equal(agent.get_info().get("outcome"), "timeout")
	check_equal(agent.get_info().get("TimeLimit.truncated"), true)


func test_a_person_has_no_time_limit() -> void:
	var character := Character.new()
	character.controller.max_episode_seconds = 0.1
	add_child(character)
	await _frames(10)
	check(not character.controller.done)
	character.controller.set_action({"move": 0})
	await _frames(10)
	check(character.controller.done)


func test_a_falling_rigid_body_returns_to_its_start() -> void:
	for body: Node in [RigidBody2D.new(), RigidBody3D.new()]:
		var agent := GdqnAIController.new()
		body.add_child(agent)
		add_child(body)
		body.position.x = 7.0
		await _frames(30)
		var fallen: float = absf(body.position.y)
		agent.return_to_start()
		await _frames(2)
		check_near(body.position.x, 7.0)
		check(absf(body.position.y) < fallen / 20, str(body.position))


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame
