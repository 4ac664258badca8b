from gdqn.bridge.game_log import GameLog


def test_a_driver_that_godot_replaces_is_no_error_of_the_game():
    log = GameLog()
    log.follow(
        [
            'ERROR: Condition "err != OK" is true. Returning: err',
            "   at: initialize (drivers/vulkan/rendering_context_driver_vulkan.cpp:928)",
            "ERROR: no save file",
            "   at: _ready (res://main.gd:4)",
        ]
    )
    log.flush()
    assert (log.error_count, log.errors()) == (
        1,
        ["ERROR: no save file, at _ready (res://main.gd:4)"],
    )
