class_name GdqnParameterOrders
extends RefCounted
## Takes what a trainer asks of the game's parameters, as it connects and at later resets.

const LEVEL_IS_FIXED := (
	"This game takes its level only as it starts. To change it between episodes, read "
	+ 'get_parameter("level") in the reset() of its agent.'
)

## The values of the command line and the handshake, over the defaults.
var settings: Dictionary
## Why the last order cannot be carried out; empty when it can.
var problem := ""

## Of the parameters that the trainer has ever set, the values that hold when it leaves them out.
var _standing := {}
var _defaults: Dictionary


## [param request] is gdqn's part of the handshake.
func _init(link: GdqnTrainerLink, request: Dictionary) -> void:
	_defaults = link.declared.values()
	var given := GdqnArguments.parse().merged(request.get("settings", {}))
	settings = given.merged(_defaults)
	for key: String in _defaults:
		var is_text: bool = _defaults[key] is String or _defaults[key] is StringName
		if settings[key] is String and not is_text:  # The command line has only text.
			settings[key] = JSON.parse_string(settings[key])
		if given.has(key) and typeof(_defaults[key]) in GdqnParameterList.KINDS:
			_standing[key] = settings[key]
	_standing = link.declared.checked(_standing)
	problem = link.declared.problem
	if not problem:
		_want(link, request.get("parameters", {}))
	settings.merge(GdqnParameters.drawn(), true)


## Makes [param asked] hold from each agent's next episode on, unless there is a [member problem].
func take(asked: Dictionary) -> void:
	var link := GdqnTrainerLink.nearest_to(Engine.get_main_loop().root)
	var before := GdqnParameters.wanted
	if link:
		_want(link, asked)
	if link and not problem:
		problem = link.objection_to(GdqnParameters.wanted.merged(_defaults))
	if problem:
		GdqnParameters.wanted = before


## What shows only once the agents have been reset with the new values.
func problem_after_reset(cast: GdqnCast) -> String:
	var link := GdqnTrainerLink.nearest_to(Engine.get_main_loop().root)
	var is_text: bool = link != null and link.parameters.get("level") is String
	if is_text and not GdqnParameters.read.has("level"):
		if GdqnParameters.wanted.get("level", settings["level"]) != settings["level"]:
			return LEVEL_IS_FIXED
	var changed := cast.changed_agent()
	if changed == null:
		return ""
	var complaint := (
		"With the parameters %s, the agent '%s' has other observations or actions than it "
		+ "started with. One network plays them all, so give it the same ones for every value."
	)
	return complaint % [JSON.stringify(GdqnParameters.wanted), changed.name]


func _want(link: GdqnTrainerLink, asked: Dictionary) -> void:
	var taken := link.declared.checked(asked)
	problem = link.declared.problem
	if problem:
		return
	for key: String in taken:
		_standing.get_or_add(key, _defaults[key])
	GdqnParameters.wanted = taken.merged(_standing)
