from gdqn.bridge.messages import parse_json


def test_json_as_godot_writes_it():
    assert parse_json(b'["a\x1b\\vb", "c:\\\\very",nan]') == ["a??b", "c:\\very", None]
    assert parse_json(b'{"reward": [NaN, -Infinity]}') == {"reward": [None, None]}
