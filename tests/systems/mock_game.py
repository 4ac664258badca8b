"""Speaks as a Godot RL Agents game, for systems where there is no Godot. It pays for action 1."""

import json
import socket
import sys

AGENTS = 4
SEEN = [{"obs": [0.5]}] * AGENTS
INFO = {
    "observation_space": {"obs": {"size": [1], "space": "box"}},
    "action_space": {"pick": {"size": 2, "action_type": "discrete"}},
    "n_agents": AGENTS,
}


def reply_to(message):
    if message["type"] == "env_info":
        return {"type": "env_info", **INFO}
    if message["type"] == "reset":
        return {"type": "reset", "obs": SEEN}
    if message["type"] == "call":
        return {"type": "call", "returns": SEEN}
    if message["type"] == "action":
        rewards = [action["pick"] for action in message["action"]]
        return {"type": "step", "obs": SEEN, "reward": rewards, "done": [True] * AGENTS}
    return None


if __name__ == "__main__":
    (port,) = [word.removeprefix("--port=") for word in sys.argv if word.startswith("--port=")]
    with socket.create_connection(("127.0.0.1", int(port))) as link:
        incoming = link.makefile("rb")
        while length := incoming.read(4):
            message = json.loads(incoming.read(int.from_bytes(length, "little")))
            if message["type"] == "close":
                break
            if reply := reply_to(message):
                body = json.dumps(reply).encode()
                link.sendall(len(body).to_bytes(4, "little") + body)
