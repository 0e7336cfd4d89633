"""Refuse at once what would take too long."""

import os

import numpy as np

from grnbench.core.arrays import present
from grnbench.core.errors import NotApplicable
from grnbench.estimators.information import Information

LIMIT_SECONDS = 600

LIFT_VARIABLE = "GRNBENCH_NO_COST_LIMIT"

USUAL_COST = (2e-6, 1.0)
"""The seconds of one conditional estimate at 100 samples, and the power of M by which they grow."""

ESTIMATE_COSTS = {
    "adaptive": (6e-6, 1.0),
    "box": (5e-7, 1.5),
    "gaussian": (3e-7, 1.0),
    "kde": (4.5e-6, 2.0),
    "ksg1": (2.4e-6, 1.7),
    "ksg2": (3e-6, 1.7),
}

CALL_SECONDS = 6e-5
CALL_ESTIMATES = 8
"""A call also pays for its target and condition, about as much as for this many sources."""

GAP_CALLS = 5
"""A source with missing cells is prepared and asked about alone, at the price of so many calls."""

PAIRED_GAP_CALLS = 0.5
"""The same, where the estimator has `paired`."""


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
    name: str, information: Information, calls: float, estimates: float, other_seconds: float = 0
) -> None:
    """Refuse so many calls of `information`, for so many sources in all, if they are too slow."""
    values = information.columns.values
    seconds, growth = ESTIMATE_COSTS.get(information.estimator.name, USUAL_COST)
    each = seconds * (len(values) / 100) ** growth
    gapped = np.isnan(values)[present(values)[0]].any(axis=0).mean()
    calls += (PAIRED_GAP_CALLS if information.estimator.paired else GAP_CALLS) * gapped * estimates
    asking = calls * (CALL_SECONDS + CALL_ESTIMATES * each) + estimates * each
    refuse_if_slow(name, asking + other_seconds)


def _duration(seconds: float) -> str:
    minutes = -(-seconds // 60)
    return f"{minutes:.0f} CPU-minutes" if minutes < 120 else f"{minutes / 60:,.0f} CPU-hours"
