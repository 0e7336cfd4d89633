"""Ranked edges."""

from typing import Any

import numpy as np
import pandas as pd

from grnbench.core.scores import Scores
from grnbench.formats.tables import read_table, write_table


def read_edges(source: Any) -> tuple[tuple[str, ...], Scores]:
    """Read ranked edges."""
    frame = source if isinstance(source, pd.DataFrame) else read_table(source)
    codes, genes = pd.factorize(frame[["regulator", "target"]].to_numpy().ravel())
    values = np.full((len(genes), len(genes)), np.nan)
    values[codes[::2], codes[1::2]] = frame["score"]
    return tuple(genes), Scores(values)


def edge_table(genes: Any, scores: Scores, regulators: Any = None, **extra: Any) -> pd.DataFrame:
    """List every ordered pair, best first."""
    names = np.array(genes)
    rows, columns = np.nonzero(
        ~np.eye(len(names), dtype=bool)
        & np.isin(names, names if regulators is None else regulators)[:, None]
    )
    matrices = {"score": scores.values, **extra}
    frame = pd.DataFrame(
        {"regulator": names[rows], "target": names[columns]}
        | {k: v[rows, columns] for k, v in matrices.items()}
    )
    return frame.sort_values("score", ascending=False, ignore_index=True)


def write_edges(
    genes: Any, scores: Scores, path: Any, regulators: Any = None, **extra: Any
) -> None:
    """Write the edge table."""
    write_table(edge_table(genes, scores, regulators, **extra), path)
