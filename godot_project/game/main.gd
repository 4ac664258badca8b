extends Node
## The entry point: builds arenas when a trainer connects.

const CROSSER := preload("res://game/agent/crosser.tscn")
## For a trainer that does not say how many it wants.
const DEFAULT_ARENAS := 16
const MAX_ARENAS := 4096

@onready var _link: GdqnTrainerLink = $TrainerLink
@onready var _arenas: Node = $Arenas


func _on_trainer_arrived(settings: Dictionary) -> void:
	var level_name: String = settings.get("level", LevelLoader.DEFAULT)
	var loader := LevelLoader.new(level_name, settings.get("rewards", {}))
	if loader.problem:
		_link.refuse(loader.problem)
		return
	_link.about = {"game": "CrossTheRoad", "level": level_name}
	for index in clampi(int(settings.get("arenas", DEFAULT_ARENAS)), 1, MAX_ARENAS):
		var crosser: Crosser = CROSSER.instantiate()
		crosser.level = loader.level
		_arenas.add_child(crosser)
