import numpy as np
import pytest
from scipy.stats import rankdata
from support import oracle_experiment, scores_of

from grnbench.core.errors import InputError
from grnbench.core.scores import Scores
from grnbench.methods.combination import Combination
from grnbench.methods.driver import run

OFF = ~np.eye(8, dtype=bool)


def test_the_mean_of_the_members_ranks():
    experiment = oracle_experiment()
    members = [("hclust",), ("granger:lag=2",), ("clr", "gaussian")]
    ranks = [rankdata(scores_of(experiment, *member)[OFF].round(12)) for member in members]
    scores = scores_of(experiment, "community:of=hclust+granger:lag=2+clr/gaussian")
    assert scores[OFF] == pytest.approx(np.mean(ranks, axis=0) / 57)


def test_unchanged_by_increasing_transforms_of_a_member():
    community, experiment = Combination.of("community"), oracle_experiment()
    parts = [run(part, experiment) for part in community.parts()]
    bent = [Scores(np.exp(3 * parts[0].values)), *parts[1:]]
    assert run(community, experiment, bent).values == pytest.approx(
        run(community, experiment).values
    )


def test_an_unknown_member_is_named():
    with pytest.raises(InputError, match=r"'spearmen'.*'spearman'"):
        scores_of(oracle_experiment(), "community:of=pearson+spearmen")
