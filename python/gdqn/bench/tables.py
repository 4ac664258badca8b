"""A suite's results as a Markdown table."""

import math
import re
from collections.abc import Callable, Iterable, Sequence

from gdqn.bench.results import Suite, middle, time_to_mark, values
from gdqn.bench.task import Record

NAMES = {
    "gdqn": "gdqn",
    "sb3_dqn": "SB3 DQN",
    "sb3_ppo": "SB3 PPO",
    "sb3_sac": "SB3 SAC",
    "sbx_dqn": "SBX DQN",
    "tutorial": "The tutorial's PPO",
    "limit": "Rules and rays alone",
}
Cell = Callable[[list[Record]], str]


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def as_text(name: str) -> str:
    """A file's name, without the marks that Markdown would obey."""
    return re.sub(r"[^\w .-]", "_", name)


def spread(key: str, style: str) -> Cell:
    """The median, then the lowest and highest of several runs."""

    def cell(records: list[Record]) -> str:
        found = values(records, key)
        if len(found) < 2 or min(found) == max(found):
            return typical(key, style)(records)
        return f"{middle(records, key):{style}} ({min(found):{style}} to {max(found):{style}})"

    return cell


def typical(key: str, style: str) -> Cell:
    return lambda records: f"{middle(records, key):{style}}" if values(records, key) else ""


def seconds(records: list[Record], style: str = ".1f") -> str:
    times = [record["seconds"] if record["reached"] else math.inf for record in records]
    median, low, high = (
        f"{time:{style}}" if math.isfinite(time) else "missed"
        for time in (time_to_mark(records), min(times), max(times))
    )
    return median if low == high else f"{median} ({low} to {high})"


def reached(records: list[Record]) -> str:
    return f"{sum(record['reached'] for record in records)} of {len(records)}"


RUNS: dict[str, Cell] = {"Runs": lambda records: str(len(records))}
COST = {"CPU seconds": typical("cpu_seconds", ".1f"), "Peak MB": typical("peak_mb", ",.0f")}
STEPS = {"Steps": typical("timesteps", ",.0f")}
SPEED = {"Training steps/s": spread("steps_per_second", ",.0f")}
REWARD = {"Final reward": spread("mean_reward", ".3f")}
SUCCESS = {"Final success": spread("success_rate", ".1%")}
ZOO = RUNS | {
    "Seconds": seconds,
    "Best model's reward": spread("mean_reward", ".1f"),
    "Last model's reward": spread("last_reward", ".1f"),
}
COLUMNS: dict[str, dict[str, Cell]] = {
    "official": {"Reached": reached, "Seconds": seconds} | STEPS | REWARD | COST,
    "tutorial": RUNS | {"Seconds": seconds} | STEPS | REWARD | COST,
    "highway": {"Reached": reached, "Seconds": seconds} | STEPS | SUCCESS | COST,
    "speed": RUNS | SPEED | {"Seconds": seconds} | STEPS | COST,
    "limit": RUNS | {"Steps/s": SPEED["Training steps/s"]} | STEPS,
    "copies": RUNS | SPEED | STEPS | COST,
    "rays": RUNS
    | {
        "gdqn, µs": spread("gdqn_us", ".1f"),
        "Godot RL Agents, µs": spread("godot_rl_us", ".1f"),
        "Share": typical("share", ".2f"),
    },
    "cartpole": ZOO | COST,
    "acrobot": ZOO | COST,
    "commands": {
        "Cold seconds": typical("cold_seconds", ".2f"),
        "Warm seconds": lambda records: seconds(records, ".2f"),
        "Training steps/s": typical("steps_per_second", ",.0f"),
        "Peak MB": COST["Peak MB"],
    },
    "inference": RUNS
    | {
        "gdqn's addon, µs": spread("network_us", ".1f"),
        "A scalar loop, µs": spread("scalar_us", ".1f"),
        "Times faster": typical("speedup", ".1f"),
    },
    "tabular": RUNS
    | {
        "gdqn, steps/s": spread("steps_per_second", ",.0f"),
        "The usual loop, steps/s": spread("usual_steps_per_second", ",.0f"),
        "Times faster": typical("speedup", ".1f"),
    },
}


def table(name: str, suite: Suite) -> str:
    columns = COLUMNS[name]
    rows = []
    for contender, records in suite["runs"].items():
        title = records[0].get("title") or NAMES.get(contender, contender)
        rows.append([title, *(cell(records) for cell in columns.values())])
    text = markdown(["", *columns], rows)
    if game := suite["conditions"].get("game"):
        text += f"\n\nThe game is `{as_text(game)}`, and the mark is {suite['conditions']['mark']}."
    return text


def machines(suites: dict[str, Suite]) -> str:
    used: dict[str, list[str]] = {}
    for name, suite in suites.items():
        software = ", ".join(f"{key} {value}" for key, value in suite["versions"].items())
        used.setdefault(f"{suite['conditions']['hardware']}; {software}", []).append(name)
    if len(used) == 1:
        return f"Measured on {next(iter(used))}."
    return "\n".join(f"- {', '.join(names)}: {machine}." for machine, names in used.items())
