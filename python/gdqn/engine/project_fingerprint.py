"""Telling whether a project still holds the same game, whatever else has been saved into it."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from gdqn.engine import project_file
from gdqn.engine.project_copy import ProjectCopy
from gdqn.engine.project_file import read_text
from gdqn.engine.project_sources import ADDON
from gdqn.engine.shared_state import kept_to_own_copy

# Notes, pages, exported models, and the editor's own records.
_NO_PART_OF_PLAY = (".md", ".html", ".onnx", ".uid", ".import", ".log", "export_presets.cfg")
_OPPONENT = "plays_in_training = true"
# What the editor adds to a scene as it saves it.
_BOOKKEEPING = re.compile(r' (?:uid="[^"]*"|unique_id=\d+|load_steps=\d+)')
_PLAYER_SCRIPT = re.compile(r'\[ext_resource .*path="[^"]*/policy_player\.gd".* id="([^"]+)"')


def project_fingerprint(copy: ProjectCopy, names: Iterable[str], used: Iterable[str]) -> str:
    """`used` are the texts that the scene leads to. A policy counts only if it is an opponent's."""
    has_opponent = any(_OPPONENT in text for text in used)
    marks = []
    for name in names:
        path = copy.project / name
        if name.endswith(_NO_PART_OF_PLAY) or name.startswith(f"{ADDON}/"):
            continue
        if name == project_file.NAME:
            marks.append([x for x in _blocks(path) if not x.startswith("[editor_plugins]")])
        elif name.endswith(".tscn"):
            marks.append([name, *_without_players(_blocks(path))])
        elif name.endswith(".gd"):
            marks.append([name, _text(path)])
        elif has_opponent or not _is_policy(path):
            marks.append([name, copy.entries[name].content])
    return hashlib.sha256(repr(marks).encode()).hexdigest()


def _text(path: Path) -> str:
    """The same with copies and without."""
    return kept_to_own_copy(read_text(path))


def _blocks(path: Path) -> list[str]:
    """Each heading with the lines below it."""
    text = _BOOKKEEPING.sub("", _text(path))
    return [block.strip() for block in re.split(r"^(?=\[\w)", text, flags=re.MULTILINE)]


def _without_players(blocks: list[str]) -> list[str]:
    """A policy player does nothing under a trainer, unless it plays an opponent."""
    ids = [found[1] for found in map(_PLAYER_SCRIPT.match, blocks) if found]

    def is_player(block: str) -> bool:
        has_script = any(f'script = ExtResource("{own}")' in block for own in ids)
        return bool(_PLAYER_SCRIPT.match(block)) or (has_script and _OPPONENT not in block)

    return [block for block in blocks if not is_player(block)]


def _is_policy(path: Path) -> bool:
    if path.suffix != ".json":
        return False
    with path.open("rb") as file:
        return b'"gdqn-policy"' in file.read(200)
