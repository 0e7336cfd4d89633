"""ARACNE."""

from grnbench.core.arrays import Floats
from grnbench.core.scores import Scores
from grnbench.core.specs import Share
from grnbench.methods.definition import method
from grnbench.methods.dpi import survivors
from grnbench.methods.ranking import tier


@method(directed=False, cost="N²E + N³ at worst", citation="Margolin et al. 2006")
def aracne(mi: Floats, *, tolerance: Share = 0.0, native: bool = False) -> Scores:
    """Mutual information, with the weakest edge of every triangle ranked below all the others.

    An edge falls if it is weaker than (1 − `tolerance`) times both other sides of some triangle.
    At 0 every true triangle loses an edge, 0.15 is common, and 1 ranks as `mi`. With `native`, a
    survivor scores its information and a fallen edge 0.

    Our choices: no tolerance, a threshold of 0, and fallen edges keep their order.
    """
    return tier(survivors(mi, tolerance), mi, native)
