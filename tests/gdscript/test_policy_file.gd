extends "case.gd"

var _text := FileAccess.get_file_as_string("res://policies/highway.json")
var _path := OS.get_temp_dir().path_join("gdqn-policy-%d.json" % OS.get_process_id())


func _problem_of(text: String) -> String:
	FileAccess.open(_path, FileAccess.WRITE).store_string(text)
	var problem := GdqnPolicy.new(_path).problem
	DirAccess.remove_absolute(_path)
	return problem


func _with(key: String, value: Variant) -> String:
	return JSON.stringify(JSON.parse_string(_text).merged({key: value}, true))


func test_line_ends_and_a_byte_order_mark_do_not_matter() -> void:
	check_equal(_problem_of(char(0xFEFF) + _text.replace("\n", "\r\n")), "")


func test_a_newer_version_is_refused() -> void:
	check("newer gdqn" in _problem_of(_with("version", 3)))


func test_other_json_is_not_taken_for_a_policy() -> void:
	for text: String in ["[]", "3", '{"format": 1}']:
		check("not a gdqn policy" in _problem_of(text), text)


func test_a_file_that_was_cut_short_is_damaged() -> void:
	for length: int in [0, 10, 1000, _text.length() - 3]:
		check("damaged" in _problem_of(_text.left(length)), str(length))


func test_a_wrong_value_in_any_field_is_damage() -> void:
	for key: String in GdqnPolicyFile.FIELDS:
		var wrong: Variant = 7.0 if TYPE_BOOL in GdqnPolicyFile.FIELDS[key] else true
		check("damaged" in _problem_of(_with(key, wrong)), key)
	for sizes: Array in [[], [4], [4, 0], [4, "5"], [4, 5], [1e12, 1e12], [1e300, 5]]:
		check("damaged" in _problem_of(_with("layer_sizes", sizes)), str(sizes))
	check("damaged" in _problem_of(_with("actions", [1, 2, 3, 4, 5])))


func test_a_plain_model_takes_its_actions_from_the_agent() -> void:
	var unknown := {"observations": null, "action_space": null, "action_names": [], "actions": []}
	var text := JSON.stringify(JSON.parse_string(_text).merged(unknown, true))
	FileAccess.open(_path, FileAccess.WRITE).store_string(text)
	var policy := GdqnPolicy.new(_path)
	DirAccess.remove_absolute(_path)
	var crosser: Crosser = load("res://game/agent/crosser.tscn").instantiate()
	add_child(crosser)
	check(policy.fit(crosser), policy.problem)
	check_equal([policy.action(2), policy.action_names[2]], [{"move": 2}, "up"])
