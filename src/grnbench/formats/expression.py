"""Expression tables."""

from typing import Any

import pandas as pd

from grnbench.core.experiment import Experiment
from grnbench.formats.tables import write_table


def read_experiment(
    source: Any,
    *,
    genes_in: Any = None,
    pseudotime: Any = None,
    regulators: Any = None,
    perturbed: Any = None,
) -> Experiment:
    """Read an expression table."""
    frame = (
        source
        if isinstance(source, pd.DataFrame)
        else pd.read_csv(source, sep="\t", float_precision="round_trip")
    )
    frame = frame.rename(columns={"Time": "time"})
    values = frame.drop(columns=["series", "time", "perturbed"], errors="ignore")
    return Experiment(
        tuple(map(str, values.columns)),
        values.to_numpy(dtype=float),
        series=frame["series"].to_numpy(dtype=str) if "series" in frame else None,
        time=frame["time"].to_numpy(dtype=float) if "time" in frame else None,
        perturbed=frame["perturbed"].fillna("").to_numpy(dtype=str)
        if "perturbed" in frame
        else None,
        regulators=tuple(regulators) if regulators else None,
    )


def write_experiment(experiment: Experiment, path: Any) -> None:
    """Write an expression table."""
    labels = {
        k: v for k in ("series", "time", "perturbed") if (v := getattr(experiment, k)) is not None
    }
    write_table(pd.DataFrame(labels | dict(zip(experiment.genes, experiment.values.T))), path)
