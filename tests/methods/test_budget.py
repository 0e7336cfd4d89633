import numpy as np
import pytest
from support import experiment_of, scores_of

from grnbench.core.errors import NotApplicable
from grnbench.methods import budget
from grnbench.methods.shortlist import shortlists


def test_a_refusal_states_the_cost_and_how_to_lift_it(monkeypatch):
    budget.refuse_if_slow("slow", 600)
    with pytest.raises(NotApplicable, match=r"slow .* 11 CPU-minutes .* GRNBENCH_NO_COST_LIMIT=1"):
        budget.refuse_if_slow("slow", 601)
    monkeypatch.setenv(budget.LIFT_VARIABLE, "1")
    budget.refuse_if_slow("slow", 1e9)


@pytest.mark.parametrize("method", ["cte", "dbn"])
def test_a_full_search_of_a_thousand_genes_is_refused(method):
    experiment = experiment_of(np.random.default_rng(0).normal(size=(100, 1000)))
    with pytest.raises(NotApplicable, match=f"{method} would take about"):
        scores_of(experiment, f"{method}:shortlist=1000")


def test_shortlists_hold_the_best_candidates_but_never_the_target():
    scores = np.array([[9, 1, 1, 3], [5, 9, 2, 2], [7, 8, 9, 9], [6, 3, 2, 9]], dtype=float)
    found = shortlists(scores, 2, np.array([True, True, False, True]))
    assert [genes.tolist() for genes in found] == [[3, 1], [3, 0], [1, 3], [0, 1]]
