@tool
extends EditorPlugin
## Uses gdqn's dock as a person would. After each step it prints what the dock shows, as JSON.
## The variable DOCK_VISIT names the function with the steps.

const BUTTONS := ["Check", "Train", "Stop", "Resume", "Inspect", "Use"]

var _dock: Control


func _enter_tree():
	if OS.has_environment("DOCK_VISIT"):
		_visit.call_deferred()


func _visit():
	await _until(func(): return not EditorInterface.get_resource_filesystem().is_scanning())
	await get_tree().create_timer(1).timeout
	_dock = EditorInterface.get_base_control().find_child("Jobs", true, false).owner
	make_bottom_panel_item_visible(_dock)
	await call(OS.get_environment("DOCK_VISIT"))
	# As the window's close button does.
	get_tree().root.get_child(0).notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func train_stop_resume_and_use():
	_part("Options").pick("res://pair.tscn")
	_report("opened")
	_part("Settings").text = "gama=0.9"
	await _press_and_wait("Train")
	_report("mistyped")

	var typed: LineEdit = _part("Copies").get_line_edit()
	typed.text = "4"
	typed.text_changed.emit("4")
	_part("Settings").text = "n_parallel=1  net_arch=[32, 32] n_final_episodes=16"
	_press("Train")
	await _until(func(): return _steps() > 2000 and _part("TimeLeft").text)
	_report("training")
	await _press_and_wait("Stop")
	_report("stopped")

	var first := _steps()
	_press("Resume")
	await _until(func(): return _steps() >= first + 6000)
	await _press_and_wait("Stop")
	_report("resumed")
	await _press_and_wait("Use")
	_report("used")
	_press("Inspect")
	await _until(func(): return not _dock.activity)
	_report("inspected")

	var before := _steps()
	_press("Resume")
	await _until(func(): return _steps() > before)
	_report("closing")


func look_without_gdqn():
	_report("reopened")
	await _press_and_wait("Check")
	_report("missing")

	# The dock's own scene can be edited, and its plugin turned off and on.
	EditorInterface.open_scene_from_path(_dock.scene_file_path)
	EditorInterface.save_scene()
	EditorInterface.set_plugin_enabled("gdqn", false)
	await get_tree().process_frame
	assert(not is_instance_valid(_dock))
	EditorInterface.set_plugin_enabled("gdqn", true)


func _part(part_name):
	return _dock.get_node("%" + part_name)


func _steps() -> int:
	var steps = _part("Curve").points.map(func(point): return point["timesteps"])
	return steps.max() if steps else 0


func _press(button):
	assert(not _part(button).disabled)
	_part(button).pressed.emit()


func _press_and_wait(button):
	_press(button)
	await _until(func(): return not _dock.activity)


func _until(condition):
	while not condition.call():
		await get_tree().create_timer(0.05).timeout


func _report(step):
	var shown := {"step": step, "steps": _steps(), "messages": _part("Messages").get_parsed_text()}
	shown["enabled"] = BUTTONS.filter(func(button): return not _part(button).disabled)
	shown["says_missing"] = _part("Missing").visible
	for label in ["Success", "Speed", "TimeLeft"]:
		shown[label] = _part(label).text
	print("@@dock ", JSON.stringify(shown))
