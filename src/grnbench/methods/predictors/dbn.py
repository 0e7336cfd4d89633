"""A dynamic Bayesian network."""

from grnbench.core.arrays import Floats, Ints
from grnbench.core.experiment import Experiment
from grnbench.core.scores import Scores
from grnbench.core.specs import Count
from grnbench.methods.definition import method
from grnbench.methods.predictors._search import Parents, search
from grnbench.methods.predictors._transitions import Transitions, sequential_length
from grnbench.methods.ranking import tier


def bdeu_cost(counts: Ints) -> Floats:
    """Give minus the BDeu score, whose prior spreads one sample evenly over the whole table."""
    values, patterns, _ = counts.shape
    return sequential_length(counts, prior=1 / (values * patterns))


@method(
    needs="time-series",
    seeded=True,
    cost="N(N + sᵖ)M for a shortlist of s and p parents",
    citation="Yu et al. 2004",
)
def dbn(
    experiment: Experiment, *, parents: Parents = 3, shortlist: Count = 15, native: bool = False
) -> Scores:
    """How much a regulator adds to the Bayesian (BDeu) score of a target's best set of parents.

    It is the model of BANJO, with edges from one time point to the next.

    Our choices: each gene is cut into three equally full bins. Such edges form no cycles, so each
    target is searched alone, with the `parents` and `shortlist` of `reveal`, in place of BANJO's
    annealing. Pairs rank by the best score with the regulator minus the best without it.
    """
    steps = Transitions(experiment, levels=3)
    return tier(*search("dbn", steps, bdeu_cost, parents, shortlist), native)
