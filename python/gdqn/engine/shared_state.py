"""What copies of a scene would share: scripts are kept to their own copy, or the user is told."""

import re

from gdqn.engine.project_index import ProjectIndex

# What `GdqnCopyTree` offers in place of the scene tree's own.
_TREE_WIDE = re.compile(
    r"(?<![\w.])(?:self\.)?get_tree\(\)(?=\.(?:"
    r"current_scene\b(?!\s*=[^=])|get_current_scene\(|reload_current_scene\b"
    r"|change_scene_to_(?:file|packed)\b|call_deferred\(\s*&?\\?.(?:reload_current|change)_scene"
    r"|get_nodes_in_group\(|get_first_node_in_group\(|get_node_count_in_group\(|has_group\("
    r"|call_group\(|set_group\(|(?:root|get_root\(\))\.(?:add_child\b|call_deferred\()))"
)
_SHARED = {
    "a static variable": re.compile(r"^\s*static\s+var\b"),
    "an absolute node path": re.compile(r"""["'$]/root\b"""),
    "the game's one Input": re.compile(r"\bInput\.(?:action_press|parse_input_event)\("),
    "the engine's speed": re.compile(r"\bEngine\.time_scale\s*=[^=]"),
    "the pause": re.compile(r"get_tree\(\)\.(?:paused\s*=\s*[^=f\s]|set_pause\()"),
    "the whole scene tree": re.compile(
        r"get_tree\(\)(?!\.(?:create_timer|create_tween|\w+_frame|quit|paused|set_pause)\b)"
    ),
}
# An autoload with none of these has only constants and pure functions.
_STATE = re.compile(r"^(?:@\w+ +)*(?:var|signal) |get_tree\(\)", re.MULTILINE)


def has_users_scripts(name: str) -> bool:
    """A scene may have scripts inside it."""
    return name.endswith((".gd", ".tscn")) and not name.startswith("addons/")


def kept_to_own_copy(script: str) -> str:
    """Every line keeps its number, so errors point at the user's own file."""
    return _TREE_WIDE.sub("GdqnCopies.tree_of(self)", script)


def shared_state(index: ProjectIndex, used: dict[str, str]) -> list[str]:
    """The places in the scripts `used` through which one copy can still reach another."""
    patterns = dict(_SHARED)
    for name, reference in index.settings.autoloads.items():
        if any(map(_STATE.search, index.used_by(index.file_of(reference)).values())):
            patterns[f"the autoload {name}"] = re.compile(rf"(?<![\w.$%/]){name}\.(?![A-Z])")
    places = []
    for name in filter(has_users_scripts, used):
        first_lines: dict[str, int] = {}
        for number, line in enumerate(kept_to_own_copy(used[name]).split("\n"), 1):
            for what, pattern in patterns.items():
                if pattern.search(line.partition("#")[0]):
                    first_lines.setdefault(what, number)
        places += [f"res://{name}:{number} ({what})" for what, number in first_lines.items()]
    return places
