"""Errors as findings: those that the game prints, and one that stops play."""

from collections.abc import Iterator

from gdqn.bridge.fleet import Fleet
from gdqn.bridge.game_log import hides_script_errors
from gdqn.check.finding import Finding
from gdqn.errors import GdqnError


def printed_errors(fleet: Fleet) -> Iterator[Finding]:
    for error in fleet.log.errors():
        remedy = "Fix it there. A script stops at an error, so the agent may see or earn nonsense."
        yield Finding("script_error", "fault", f"The game reports: {error}", remedy)
    if fleet.options.env_path and fleet.executable and hides_script_errors(fleet.executable):
        yield Finding(
            "hidden_errors",
            "warning",
            "The game is a release build, which hides script errors.",
            "To see them, check its project with --project, or export it with Export With Debug.",
        )


def stopping_error(error: GdqnError) -> Finding:
    """Such an error's first sentence is its cause, and the rest its remedy."""
    cause, _, remedy = str(error).partition(". ")
    code = "not_a_number" if " NaN" in cause else "stopped"
    return Finding(code, "fault", f"{cause.rstrip('.')}.", remedy or "Fix that, and check again.")
