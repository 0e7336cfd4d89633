"""Refuse at once what would take too long."""

import os

from grnbench.core.errors import NotApplicable

LIMIT_SECONDS = 600

LIFT_VARIABLE = "GRNBENCH_NO_COST_LIMIT"


def refuse_if_slow(name: str, seconds: float) -> None:
    """Refuse to run the method `name` if its projected CPU time passes the limit.

    Project from the sizes of the data and never from a clock, so that every machine decides alike.
    """
    if seconds > LIMIT_SECONDS and os.getenv(LIFT_VARIABLE, "") in ("", "0"):
        raise NotApplicable(
            f"{name} would take about {_duration(seconds)} on data of this size, past the limit "
            f"of {_duration(LIMIT_SECONDS)}; set {LIFT_VARIABLE}=1 to run it anyway"
        )


def _duration(seconds: float) -> str:
    minutes = -(-seconds // 60)
    return f"{minutes:.0f} CPU-minutes" if minutes < 120 else f"{minutes / 60:,.0f} CPU-hours"
