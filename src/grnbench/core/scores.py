"""What a method concludes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grnbench.core.arrays import Floats, Mask


@dataclass(frozen=True, eq=False)
class Scores:
    """Genes × genes matrices in which the row regulates the column. The diagonal means nothing."""

    values: Floats
    """Confidence in each edge; higher is more."""
    signs: NDArray[np.int8] | None = None
    """+1 for activation, -1 for inhibition and 0 for no opinion, if the method gives signs."""
    kept: Mask | None = None
    """The network that the method itself selects, if it selects one."""
    distances: Floats | None = None
    """Distances between genes, if the method draws a map."""
