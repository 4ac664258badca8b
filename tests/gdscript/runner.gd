extends SceneTree
## Runs each [code]test_*[/code] method of the scripts named after [code]--[/code], on a new
## instance in the scene tree. A test fails by printing an error, as a failed check does.

const MARK := "@@test "


func _initialize() -> void:
	await process_frame
	for path in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		if script == null or not script.can_instantiate():
			continue
		for method in script.get_script_method_list():
			var method_name: String = method["name"]
			if method_name.begins_with("test_"):
				# Marks share a stream with errors, which keeps the two in order.
				printerr(MARK, path.get_file(), "::", method_name)
				await _run(script, method_name)
	printerr(MARK, "end")
	quit()


func _run(script: GDScript, method_name: String) -> void:
	var case: Node = script.new()
	root.add_child(case)
	await case.call(method_name)
	if case.checks == 0:
		push_error("The test checked nothing.")
	case.free()
