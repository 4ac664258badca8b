"""Whether what was learned or recorded with one layout holds for another."""

from gdqn.bridge.layout import Layout


def difference(first: Layout, second: Layout) -> tuple[str, str] | None:
    """What each one has, where they differ in more than `action_bins` and `history`."""
    if _shape(first) != _shape(second):
        return first.summary(), second.summary()
    names = [(first.given_names, second.given_names)]
    names += [
        (a.names, b.names) for a, b in zip(first.action_keys, second.action_keys, strict=True)
    ]
    for first_names, second_names in names:
        for index, (one, other) in enumerate(zip(first_names, second_names, strict=False)):
            if one != other:
                return f"'{one}' at index {index}", f"'{other}' there"
    return None


def _shape(layout: Layout) -> object:
    return layout.observations, [(part.key, part.kind, part.size) for part in layout.action_keys]
