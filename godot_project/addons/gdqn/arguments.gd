class_name GdqnArguments
extends RefCounted
## The command line's [code]--key=value[/code] arguments.


## Each key with its text; a bare [code]--key[/code] has the empty text.
static func parse() -> Dictionary:
	var values := {}
	for argument: String in OS.get_cmdline_args() + OS.get_cmdline_user_args():
		if argument.begins_with("--"):
			var parts := argument.trim_prefix("--").split("=", true, 1)
			values[parts[0]] = parts[1] if parts.size() > 1 else ""
	return values


## gdqn and godot-rl both pass these two. A game may have a [code]--port[/code] of its own.
static func are_from_trainer() -> bool:
	return parse().has_all(["port", "env_seed"])
