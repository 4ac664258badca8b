@tool
extends RefCounted
## Follows the file that [code]gdqn --events[/code] writes.

## The version of the events that the dock understands.
const VERSION := 1
## So that a long run's file is taken in over several frames.
const BYTES_AT_ONCE := 65_536
const NEWLINE := 10

var path: String
## Whether the last [method read] took all that there was.
var is_caught_up := false

var _position := 0
var _partial_line := PackedByteArray()


func _init(file_path: String) -> void:
	path = file_path


## The events that are new since the last call.
func read() -> Array[Dictionary]:
	var events: Array[Dictionary] = []
	var file := FileAccess.open(path, FileAccess.READ)
	is_caught_up = file == null or file.get_length() - _position <= BYTES_AT_ONCE
	if file == null or file.get_length() <= _position:
		return events
	file.seek(_position)
	var bytes := _partial_line + file.get_buffer(mini(file.get_length() - _position, BYTES_AT_ONCE))
	_position = file.get_position()
	var whole := bytes.rfind(NEWLINE) + 1
	_partial_line = bytes.slice(whole)
	var json := JSON.new()
	for line in bytes.slice(0, whole).get_string_from_utf8().split("\n", false):
		if json.parse(line) == OK and json.data is Dictionary and json.data.has("event"):
			events.append(json.data)
	return events
