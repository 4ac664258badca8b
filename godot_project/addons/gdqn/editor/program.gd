@tool
extends RefCounted
## Finds the gdqn program.

## The editor setting that holds the user's own choice.
const SETTING := "gdqn/program"
## [code]gdqn install-addon[/code] notes here which Python it runs in.
const INSTALLER := "res://.godot/gdqn_python.txt"


## The words that start gdqn; empty if it is nowhere.
static func find() -> PackedStringArray:
	for path in _candidates():
		if path.is_absolute_path() and FileAccess.file_exists(path):
			var is_python := path.get_file().to_lower().begins_with("python")
			# -P keeps the project's own .py files from being imported.
			return [path, "-P", "-m", "gdqn"] if is_python else [path]
	return []


## [param path] is gdqn itself, or a Python that has it.
static func choose(path: String) -> void:
	EditorInterface.get_editor_settings().set_setting(SETTING, path)


static func _candidates() -> PackedStringArray:
	var paths := PackedStringArray()
	var settings := EditorInterface.get_editor_settings()
	if settings.has_setting(SETTING):
		paths.append(settings.get_setting(SETTING))
	if FileAccess.file_exists(INSTALLER):
		paths.append(FileAccess.get_file_as_string(INSTALLER).strip_edges())
	var is_windows := OS.get_name() == "Windows"
	var environment := ProjectSettings.globalize_path("res://.venv")
	var folders := PackedStringArray([environment.path_join("Scripts" if is_windows else "bin")])
	folders += OS.get_environment("PATH").split(";" if is_windows else ":", false)
	# pipx and uv install here, and an editor started from the desktop may lack the shell's PATH.
	var home := OS.get_environment("USERPROFILE" if is_windows else "HOME")
	folders.append(home.path_join(".local/bin"))
	for folder in folders:
		paths.append(folder.path_join("gdqn.exe" if is_windows else "gdqn"))
	return paths
