"""GENIE3."""

from grnbench.core.arrays import Floats
from grnbench.core.experiment import Experiment
from grnbench.core.specs import Count
from grnbench.methods.definition import method
from grnbench.methods.regression._forest import TREES, importances


@method(seeded=True, cost="trees · N^1.5 M log M", citation="Huynh-Thu et al. 2010")
def genie3(experiment: Experiment, *, trees: Count = TREES) -> Floats:
    """The share of a target's variance that a random forest removes by splitting on a regulator.

    Each target has a forest of `trees` full trees on the other genes, with the square root of
    their number tried at each split. A target's scores sum to about 1.
    """
    values = experiment.values
    return importances("genie3", experiment, values, values, trees, own=False)
