"""Refuse at once what would take too long."""

import os

from grnbench.core.errors import NotApplicable
from grnbench.estimators.information import Information

LIMIT_SECONDS = 600

LIFT_VARIABLE = "GRNBENCH_NO_COST_LIMIT"

CALL_SECONDS = 1e-4

LINEAR_COST = (2e-6, 1.0)
"""The seconds of one conditional estimate at 100 samples, and the power of M by which they grow."""

ESTIMATE_COSTS = {"ksg1": (8e-6, 1.5), "ksg2": (1e-5, 1.5)}


def refuse_if_slow(name: str, seconds: float) -> None:
    """Refuse to run the method `name` if its projected CPU time passes the limit.

    Project from the sizes of the data and never from a clock, so that every machine decides alike.
    """
    if seconds > LIMIT_SECONDS and os.getenv(LIFT_VARIABLE, "") in ("", "0"):
        raise NotApplicable(
            f"{name} would take about {_duration(seconds)} on data of this size, past the limit "
            f"of {_duration(LIMIT_SECONDS)}; set {LIFT_VARIABLE}=1 to run it anyway"
        )


def refuse_slow_questions(
    name: str, information: Information, calls: float, estimates: float
) -> None:
    """Refuse so many calls of `information`, for so many sources in all, if they are too slow."""
    seconds, growth = ESTIMATE_COSTS.get(information.estimator.name, LINEAR_COST)
    each = seconds * (len(information.columns.values) / 100) ** growth
    refuse_if_slow(name, calls * (CALL_SECONDS + each) + estimates * each)


def _duration(seconds: float) -> str:
    minutes = -(-seconds // 60)
    return f"{minutes:.0f} CPU-minutes" if minutes < 120 else f"{minutes / 60:,.0f} CPU-hours"
