@tool
extends Node
## Runs one gdqn command at a time, and passes its events on. It never waits for the process.

signal event_arrived(event: Dictionary)
## [param result] is the command's values, with its name under "command". It is empty if the
## command failed or was stopped.
signal finished(result: Dictionary)

const EventFile := preload("event_file.gd")
const POLL_SECONDS := 0.1

## The command that is running, such as "train"; empty when none is.
var running := ""
## Whether the latest command has been asked to stop.
var is_stopping := false
var events: EventFile

var _program := ""
var _process_id := -1
var _seen := {}
var _seconds_to_poll := 0.0


func _process(delta: float) -> void:
	_seconds_to_poll -= delta
	if not running or _seconds_to_poll > 0:
		return
	_seconds_to_poll = POLL_SECONDS
	# Asked before reading, so that the last events are not missed.
	if _process_id > 0 and not OS.is_process_running(_process_id):
		_process_id = -1
	for event in events.read():
		_seen[event["event"]] = event
		if event["event"] == "start" and event["version"] > EventFile.VERSION:
			_complain("gdqn is newer than this dock. Run `gdqn install-addon` on the project.")
		event_arrived.emit(event)
	if _process_id < 0 and events.is_caught_up:
		_finish()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		stop()


## [param arguments] start with the command's name. Its events go to [param events_path].
func start(program: PackedStringArray, arguments: PackedStringArray, events_path: String) -> void:
	running = arguments[0]
	is_stopping = false
	events = EventFile.new(events_path)
	_program = program[0]
	_seen = {}
	var options := PackedStringArray(["--events", events_path, "--stop-file", _stop_file()])
	# With this it also saves and ends if the editor crashes.
	options += PackedStringArray(["--parent", str(OS.get_process_id())])
	_process_id = OS.create_process(_program, program.slice(1) + options + arguments)


## Asks the command to save and end. [signal finished] follows.
func stop() -> void:
	if running:
		is_stopping = true
		FileAccess.open(_stop_file(), FileAccess.WRITE)


func _finish() -> void:
	if not _seen.has("start"):
		var remedy := "Install or update gdqn there, or locate another copy."
		_complain("%s did not start gdqn. %s" % [_program, remedy])
	elif not _seen.has("end"):
		_complain("gdqn was ended from outside, perhaps for lack of memory. Resume carries on.")
	elif not (is_stopping or _seen.has("result") or _seen.has("error")):
		_complain("gdqn ended with code %d. Check that it is up to date." % _seen["end"].exit_code)
	if is_stopping:
		DirAccess.remove_absolute(_stop_file())
	var result := {}
	if _seen.has("result"):
		result = _seen["result"]["values"].merged({"command": running})
	running = ""
	finished.emit(result)


## Whether the latest command got as far as its first event.
func has_started() -> bool:
	return _seen.has("start")


func _complain(message: String) -> void:
	event_arrived.emit({"event": "error", "message": message})


func _stop_file() -> String:
	return events.path + ".stop"
