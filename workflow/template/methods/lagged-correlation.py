import numpy as np

import grnbench


@grnbench.method(needs="time-series")
def lagged_correlation(experiment: grnbench.Experiment) -> np.ndarray:
    """The correlation of a regulator's level with the change that follows in its target."""
    before, after, _ = experiment.transitions()
    levels, genes = experiment.values, len(experiment.genes)
    both = np.corrcoef(levels[before], levels[after] - levels[before], rowvar=False)
    return np.nan_to_num(np.abs(both[:genes, genes:]))
