"""A study's trials as values, lines of text, and a config file."""

from pathlib import Path
from statistics import median
from typing import Any

from optuna.trial import FrozenTrial

from gdqn import atomic
from gdqn.sweep.plan import Plan
from gdqn.sweep.space import with_values

Row = dict[str, Any]
UNITS = {"seconds": "s", "cpu_seconds": "CPU s", "timesteps": "steps"}


def row_of(trial: FrozenTrial) -> Row:
    notes = trial.user_attrs
    return {
        "number": trial.number,
        "value": None if "pruned" in notes else trial.value,
        "pruned": notes.get("pruned"),
        "values": notes.get("values", {}),
        "runs": notes.get("runs", []),
    }


def ranked(rows: list[Row], plan: Plan) -> list[Row]:
    """The trials that were not pruned, best first. Mean reward breaks a tie in success rate."""

    def rank(row: Row) -> tuple[float, float]:
        reward = sum(run["mean_reward"] for run in row["runs"])
        return (row["value"] if plan.has_mark else -row["value"], -reward)

    return sorted((row for row in rows if row["value"] is not None), key=rank)


def spread(rows: list[Row]) -> dict[str, float] | None:
    values = [row["value"] for row in rows if row["value"] is not None]
    return {"median": median(values), "min": min(values), "max": max(values)} if values else None


def write_config(path: Path, plan: Plan, row: Row) -> None:
    atomic.write_bytes(path, with_values(plan.base, row["values"]).to_yaml().encode())


def amount(value: float, plan: Plan) -> str:
    if not plan.has_mark:
        return f"score {value:.4g}"
    return f"{value:,.{0 if plan.cost == 'timesteps' else 1}f} {UNITS[plan.cost]} to the mark"


def line(row: Row, plan: Plan) -> str:
    result = row["pruned"] or amount(row["value"], plan)
    text = f"Trial {row['number']}: {result}"
    if row["runs"]:
        text += f" ({'; '.join(map(_run_text, row['runs']))})"
    if plan.space:
        settings = [f"{key}={value}".replace(" ", "") for key, value in row["values"].items()]
        text += "\n  " + (" ".join(settings) or "the config as given")
    return text


def _run_text(run: dict[str, Any]) -> str:
    figures = [f"{run['timesteps']:,} steps"]
    if run["success_rate"] is not None:
        figures.append(f"{run['success_rate']:.1%} success")
    figures.append(f"reward {run['mean_reward']:.3g}")
    return f"seed {run['seed']}: {', '.join(figures)}"
