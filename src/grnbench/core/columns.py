"""Genes at one or more lags, side by side."""

from dataclasses import dataclass, replace

import numpy as np

from grnbench.core.arrays import Floats, Ints, Mask
from grnbench.core.seeds import stream


@dataclass(frozen=True, eq=False)
class Columns:
    """Samples × columns, where each column is a gene some steps before the sample's own time."""

    values: Floats
    names: tuple[tuple[str, int], ...]
    """The gene and the lag of each column."""
    seed: int = 0

    def at(self, lag: int) -> Ints:
        """Give the positions of the columns at one lag, in the order of the genes."""
        return np.flatnonzero([own == lag for _, own in self.names])

    def take(self, rows: Ints | Mask, columns: Ints | None = None) -> "Columns":
        """Keep some rows, and if given only some columns."""
        if columns is None:
            return replace(self, values=self.values[rows])
        names = tuple(self.names[column] for column in columns)
        return replace(self, values=self.values[:, columns][rows], names=names)

    def noise(self) -> Floats:
        """Draw standard normal noise for each column from a stream named after it."""
        noise = np.empty(self.values.shape[::-1])
        for row, name in zip(noise, self.names, strict=True):
            stream(self.seed, "noise", *name).standard_normal(out=row)
        return noise.T
