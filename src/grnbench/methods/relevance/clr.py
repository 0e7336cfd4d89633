"""Context likelihood of relatedness."""

from grnbench.core.arrays import Floats
from grnbench.methods.background import background_corrected
from grnbench.methods.definition import method


@method(directed=False, cost="N²E", citation="Faith et al. 2007")
def clr(mi: Floats) -> Floats:
    """How far a pair's mutual information stands out from the other values of its two genes.

    Each gene gives a z-score, which counts as 0 if negative. The score is √(z₁² + z₂²).
    """
    return background_corrected(mi, symmetric=True)
