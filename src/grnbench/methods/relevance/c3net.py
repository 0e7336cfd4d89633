"""C3NET."""

from grnbench.core.arrays import ROUNDING, Floats
from grnbench.core.scores import Scores
from grnbench.methods.definition import method
from grnbench.methods.ranking import tier
from grnbench.methods.relevance._partners import strongest_partners


@method(directed=False, cost="N²E", citation="Altay & Emmert-Streib 2010")
def c3net(mi: Floats, *, native: bool = False) -> Scores:
    """Mutual information, with each gene's strongest partner ranked above all other pairs.

    A partner counts only if it reaches the mean information of all pairs, as in the authors'
    package. With `native`, the other pairs score 0.

    Our choices: partners that tie are all kept, and the other pairs keep their order.
    """
    mean = mi.sum() / (mi.size - len(mi))
    return tier(strongest_partners(mi, mean * (1 - ROUNDING)), mi, native)
