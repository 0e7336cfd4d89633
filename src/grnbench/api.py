"""The Python interface."""

from dataclasses import replace
from typing import Any

import pandas as pd

from grnbench.formats.expression import read_experiment
from grnbench.methods.combination import Combination
from grnbench.methods.driver import run


def infer(
    table: Any, method: str, estimator: str | None = None, *, seed: int = 0, **layout: Any
) -> pd.DataFrame:
    """Score every ordered pair of genes."""
    experiment = replace(read_experiment(table, **layout), seed=seed)
    scores = run(Combination.of(method, estimator), experiment)
    return pd.DataFrame(scores.values, index=experiment.genes, columns=experiment.genes)
