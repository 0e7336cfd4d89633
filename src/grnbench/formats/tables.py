"""Result tables."""

from os import PathLike

import pandas as pd

from grnbench.core.atomic import replacing


def write_table(frame: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write a table without its index."""
    with replacing(path) as scratch:
        frame.to_csv(scratch, sep="\t", index=False)


def read_table(path: str | PathLike[str]) -> pd.DataFrame:
    """Read one of our own tables."""
    frame = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    names = {"collection", "network", "method", "estimator", "regulator", "target", "scoring"}
    for column in frame.columns.difference(list(names)):
        try:
            frame[column] = pd.to_numeric(frame[column].replace("", "nan").astype(float))
        except ValueError:
            continue
    return frame
