class_name Survey
extends RefCounted
## Remembers one player's episodes for `gdqn inspect`, and describes any moment of them later.

var _played: Arena
## Each episode's rows, and its (column, row, time) at the start and after every step.
var _boards: Array[Array] = []
var _moments: Array[Array] = []
## A second arena on which old boards are laid out again, so that play is not disturbed.
var _arena: Arena
var _sensor: RowSensor


func _init(played: Arena) -> void:
	_played = played
	_arena = Arena.new(played.level)
	_sensor = RowSensor.new(_arena)


func note_restart() -> void:
	_boards.append(_played.rows)
	_moments.append([])
	note_step()


func note_step(_action := 0, _reward := 0.0) -> void:
	_moments.back().append(Vector3i(_played.cell.x, _played.cell.y, _played.time))


## An episode's board, and a scene for each of [param steps]. "observations" holds what a player
## would sense on each of a scene's "cells", scene after scene.
func describe(episode: int, steps: Array) -> Dictionary:
	_arena.rows = _boards[episode]
	var moments := _moments[episode]
	var scenes := []
	var observations := PackedFloat32Array()
	for step: int in steps:
		var now: Vector3i = moments[step]
		var next: Vector3i = moments[mini(step + 1, moments.size() - 1)]
		var cell := Vector2i(now.x, now.y)
		var cells := PackedInt32Array()
		for place in _free_cells(now.z):
			cells.append(place.y * _arena.level.columns + place.x)
			observations.append_array(_sensor.observe(place, now.z))
		var scene := {"player": [now.x, now.y], "next": [next.x, next.y], "cells": cells}
		scene["vehicles"] = Scenery.vehicles(_arena, now.z)
		scene["rays"] = _sensor.rays(cell, now.z)
		scenes.append(scene)
	var packed := Scenery.packed(observations)
	return {"board": Scenery.board(_arena), "scenes": scenes, "observations": packed}


## Where a player could be, alive and yet to decide, at [param time].
func _free_cells(time: int) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in _arena.rows.size() - 1:
		for x in _arena.level.columns:
			if _arena.can_stand(Vector2i(x, y)) and not _arena.rows[y].runs_over(x, time - 1):
				cells.append(Vector2i(x, y))
	return cells
