class_name GdqnRestarts
extends RefCounted
## Reloads a scene that has freed its last agent and spawns no other. Each copy goes by itself.

## Physics frames to wait for a new agent. After one such wait in vain, a scene restarts at once.
const PATIENCE := 600

var _roster: GdqnRoster
## For each [GdqnCopyTree] that an agent has left, the physics frame at which it did.
var _left_at := {}
var _never_respawns := false


func _init(roster: GdqnRoster) -> void:
	_roster = roster
	roster.dismissed.connect(_on_dismissed)


func reload_empty_scenes() -> void:
	for copy: GdqnCopyTree in _left_at.keys():
		var waited: int = Engine.get_physics_frames() - _left_at[copy]
		if not _never_respawns and waited <= PATIENCE:
			continue
		_left_at.erase(copy)
		var has_agent := _roster.seats.any(func(seat: GdqnSeat) -> bool: return seat.copy == copy)
		if not has_agent and is_instance_valid(copy.root) and copy.current_scene:
			_never_respawns = true
			copy.reload_current_scene()


func _on_dismissed(seat: GdqnSeat) -> void:
	_left_at[seat.copy] = Engine.get_physics_frames()
