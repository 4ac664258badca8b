class_name PlayRequest
extends RefCounted
## What to play. From weakest to strongest: the main scene's properties, the file that
## [code]gdqn play[/code] names in [code]--play[/code] or GDQN_PLAY, and other arguments.

const POLICIES := "res://policies"

var level_name: String
## Empty for each level's shipped agent.
var policy_file: String
var rewards: Dictionary
## Null for new boards on every run.
var run_seed: Variant
## How many episodes each arena plays; empty to play on.
var quotas: Array
## "frames" (a folder) and "count" of a clip to record; empty for none.
var clip: Dictionary
var overlay: bool

var _result_file: String


func _init(defaults: Dictionary) -> void:
	var arguments := GdqnArguments.parse()
	var file: String = arguments.get("play", OS.get_environment("GDQN_PLAY"))
	var asked := {}
	if FileAccess.file_exists(file):
		asked = JSON.parse_string(FileAccess.get_file_as_string(file))
	var values := arguments.merged(asked).merged(defaults)
	level_name = values["level"]
	policy_file = values["policy"]
	rewards = asked.get("rewards", {})
	if values.has("seed"):
		run_seed = int(values["seed"])
	quotas = asked.get("quotas", [])
	clip = asked.get("clip", {})
	overlay = asked.get("overlay", true)
	_result_file = asked.get("result", "")


## The chosen policy, else the one shipped for [param level], else the default level's.
func policy_for(level: Level) -> GdqnPolicy:
	if policy_file:
		return GdqnPolicy.new(policy_file)
	var own := "%s/%s.json" % [POLICIES, level.resource_name]
	var fallback := "%s/%s.json" % [POLICIES, LevelLoader.default_name()]
	return GdqnPolicy.new(own if FileAccess.file_exists(own) else fallback)


## Tells [code]gdqn play[/code] how it went. False if it is not waiting to hear.
func report(endings: Array[Dictionary], problem := "") -> bool:
	if _result_file:
		var file := FileAccess.open(_result_file, FileAccess.WRITE)
		file.store_string(JSON.stringify({"endings": endings, "problem": problem}, "", false, true))
	return not _result_file.is_empty()


## An episode's last info, in the form that a trainer gets.
static func ending(info: Dictionary, total_reward: float, steps: int) -> Dictionary:
	return {
		"outcome": info["outcome"],
		"is_success": info["is_success"],
		"episode": {"r": total_reward, "l": steps},
	}
