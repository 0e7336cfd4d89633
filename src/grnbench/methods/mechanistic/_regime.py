"""The sampler's constants."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Regime:
    """How to sample data of one precision."""

    rounds: int
    """Visits to every target, between which the shared priors are learnt."""
    shapes: int
    """Terms drawn for each source in a round."""
    sweeps: int
    """Gibbs sweeps in a visit."""
    slack: float
    """The prior deviation of a regulator's coefficient, whose prior mean is 1."""
    restart: bool
    """Whether each visit starts from the empty model, with the decay rate free to follow it."""

    # The parts of the model. The ablation in benchmarks/kinetic.py turns each off in turn.
    pulses: bool = True
    hubs: bool = True
    background: bool = True
    smoothing: bool = True
    learnt_shapes: bool = True
    lag: bool = True


NOISY = Regime(rounds=32, shapes=4, sweeps=3, slack=0.7, restart=False)

SMOOTH = Regime(rounds=48, shapes=8, sweeps=8, slack=0.25, restart=True)
"""Without noise, wrong models fit so well that a chain never leaves one."""

SMOOTH_BELOW = 1e-5
"""The relative noise variance below which the median gene counts as smooth."""
