class_name LevelLoader
extends RefCounted
## Finds a level by name or path, and explains what is wrong with a faulty one.

const FOLDER := "res://levels"
const REWARDS: PackedStringArray = ["goal", "crash", "timeout", "step", "progress"]
const MAX_FILE_BYTES := 100_000
const MAX_NUMBER := 1_000_000

## Null when [member problem] is not empty.
var level: Level
var problem := ""


## [param rewards] replaces the level's, as in [code]{"goal": 2.0}[/code].
func _init(name_or_path: String, rewards := {}) -> void:
	if name_or_path in names():
		level = load("%s/%s.tres" % [FOLDER, name_or_path]).duplicate()
	elif FileAccess.file_exists(name_or_path):
		level = Level.new()
		problem = _read(name_or_path)
	else:
		var choices := ", ".join(names())
		problem = "it does not exist. Choose from %s, or give a .tres file." % choices
	if not problem:
		level.resource_name = name_or_path.get_file().get_basename()
		problem = _replace_rewards(rewards)
	if not problem:
		problem = level.problem()
	if problem:
		problem = "Level '%s': %s" % [name_or_path, problem]
		level = null


## The project declares it, where gdqn's commands read it too.
static func default_name() -> String:
	return ProjectSettings.get_setting("gdqn/default_level")


## The levels that the game ships with.
static func names() -> PackedStringArray:
	var found := PackedStringArray()
	for file in ResourceLoader.list_directory(FOLDER):
		if file.ends_with(".tres"):
			found.append(file.get_basename())
	found.sort()
	return found


func _replace_rewards(rewards: Dictionary) -> String:
	for key: String in rewards:
		if key not in REWARDS:
			return "it has no reward '%s'. Choose from: %s." % [key, ", ".join(REWARDS)]
		level.set("reward_" + key, rewards[key])
	return ""


## Godot's own loader would run scripts inside the file, and would ignore a misspelt key.
func _read(path: String) -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null or file.get_length() > MAX_FILE_BYTES:
		return "it is unreadable or over %d bytes. Give a level's .tres file." % MAX_FILE_BYTES
	if 0 in FileAccess.get_file_as_bytes(path):
		return "it is not UTF-8 text. Save it as UTF-8, or as a .tres file from Godot."
	var text := FileAccess.get_file_as_bytes(path).get_string_from_utf8()
	var lines := text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ").split("\n")
	var keys_set := []
	for number in lines.size():
		var line := lines[number].strip_edges()
		if line.is_empty() or line[0] in "[;#":
			continue
		var key := line.get_slice("=", 0).strip_edges().to_lower()
		var fault := "%s is set twice. Keep one." % key
		if key not in keys_set:
			fault = _assign(key, line.substr(line.find("=") + 1).strip_edges())
		if fault:
			return "line %d: %s" % [number + 1, fault]
		keys_set.append(key)
	return "" if keys_set else "it sets nothing. Write `key = value` lines in UTF-8."


func _assign(key: String, text: String) -> String:
	if key == "script" or key.begins_with("metadata/") or key.begins_with("resource_"):
		return ""
	if key == "rows":
		level.rows = text.get_slice('"', 1) if text.begins_with('"') else text
		return ""
	if typeof(level.get(key)) not in [TYPE_INT, TYPE_FLOAT] or key != key.to_snake_case():
		return "unknown key '%s'. Write `key = value` with a key of a shipped level." % key
	var digits := text.get_slice(";", 0).get_slice("#", 0).strip_edges().replace("_", "").to_lower()
	var value := digits.to_float()
	if not digits.is_valid_float() or not is_finite(value):
		return "%s is '%s'. Write a number such as 0.5." % [key, text]
	if absf(value) > MAX_NUMBER or level.get(key) is int and value != roundf(value):
		var kind := "whole number" if level.get(key) is int else "number"
		return "%s is '%s'. Write a %s of at most %d." % [key, text, kind, MAX_NUMBER]
	level.set(key, value)
	return ""
