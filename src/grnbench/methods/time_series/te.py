"""Transfer entropy."""

from grnbench.core.arrays import Floats, Ints
from grnbench.core.experiment import Experiment
from grnbench.core.specs import Count, Whole
from grnbench.estimators.definition import Estimator
from grnbench.methods.definition import method
from grnbench.methods.time_series._lags import with_history


def _for_targets(
    experiment: Experiment, estimator: Estimator, targets: Ints | slice, history: int, lag: int
) -> Floats:
    columns, pasts = with_history(experiment, history, lag)
    return estimator.on(columns).per_target(columns.at(lag), columns.at(0)[targets], pasts[targets])


@method(needs="time-series", for_targets=_for_targets, cost="N²E", citation="Schreiber 2000")
def te(
    experiment: Experiment, estimator: Estimator, *, history: Count = 1, lag: Whole = 1
) -> Floats:
    """What a regulator's past tells about a target's next value, beyond the target's own past.

    The regulator is read `lag` steps before that value, and the target's past is its last
    `history` values. `lag=0` is the same-time source that Budden & Crampin print.
    """
    return _for_targets(experiment, estimator, slice(None), history, lag)
