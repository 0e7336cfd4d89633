"""Run protocols on a network."""

from collections.abc import Sequence

import numpy as np

from grnbench.core.errors import InputError, notify
from grnbench.core.experiment import Experiment
from grnbench.core.limits import check_gene_count
from grnbench.core.network import Network
from grnbench.core.parallel import working
from grnbench.simulation.designs import Bench
from grnbench.simulation.dynamics import Dynamics
from grnbench.simulation.engine import Engine, IntegrationError
from grnbench.simulation.kinetics import constants_of, signed
from grnbench.simulation.measurement import measured
from grnbench.simulation.model import document
from grnbench.simulation.settings import MEASUREMENT_KEYS, Protocol


def simulate(
    network: Network, protocols: Sequence[Protocol], seed: int, name: str, *, progress: bool = False
) -> list[Experiment]:
    """Give one experiment for each protocol. `name` is what messages call the network.

    Protocols share one compiled model for each rate law, and those that differ only in how they
    measure share their clean data. Give each network a seed of its own.
    """
    check_gene_count(len(network.genes))
    if unsigned := np.count_nonzero(network.signs == 0):
        notify(f"{name}: {unsigned:,} edges have no sign, so each was given one at random")
    network = signed(network, seed)
    engines: dict[str, Engine] = {}
    clean: dict[str, Experiment] = {}
    experiments = []
    for protocol in protocols:
        key = protocol.model_dump_json(exclude=set(MEASUREMENT_KEYS))
        if key not in clean:
            with working(threads=1, progress=progress):  # an engine holds one state
                clean[key] = _run(_bench(network, protocol, seed, engines), name)
        experiments.append(measured(clean[key], protocol))
    return experiments


def sbml(network: Network, protocol: Protocol, seed: int) -> str:
    """Write the wild type's model. Under `time-series` it starts where the first series does."""
    bench = _bench(signed(network, seed), protocol, seed, {})
    start = bench.starts()[0] if protocol.design == "time-series" else np.ones(len(network.genes))
    return document(bench.network, protocol.kinetics, bench.constants, start)


def _bench(network: Network, protocol: Protocol, seed: int, engines: dict[str, Engine]) -> Bench:
    constants, law = constants_of(network, protocol, seed), protocol.kinetics
    if law not in engines:
        engines[law] = Engine(network, law, constants)
    dynamics = Dynamics(engines[law], protocol, network.genes, seed)
    return Bench(network, protocol, constants, dynamics, seed)


def _run(bench: Bench, name: str) -> Experiment:
    try:
        experiment = bench.run()
    except IntegrationError as error:
        raise InputError(f"{name}: the integration failed: {error}") from error
    rests = bench.dynamics.rests
    if not all(rests):
        notify(
            f"{name}: {rests.count(False)} of {len(rests)} runs reach no steady state within "
            f"time_limit {bench.protocol.time_limit}, as when a network oscillates"
        )
    return experiment
