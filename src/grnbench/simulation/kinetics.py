"""The numbers that turn a network into a system of equations."""

from dataclasses import dataclass, replace

import numpy as np

from grnbench.core.arrays import Floats
from grnbench.core.network import Network
from grnbench.simulation.draws import factors, streams
from grnbench.simulation.settings import Protocol

_USUAL = {"mendes": (0.01, 1.5), "hill": (1.0, 2.0)}
"""Each rate law's threshold and cooperativity."""


@dataclass(frozen=True, eq=False)
class Constants:
    """V and k for each gene, K and n for each edge."""

    synthesis: Floats
    degradation: Floats
    threshold: Floats
    cooperativity: Floats


def constants_of(network: Network, protocol: Protocol, seed: int) -> Constants:
    """Spread the protocol's constants over the genes and edges."""
    by_gene = factors(seed, "gene constants", network.genes, 2, protocol.gene_spread)
    by_edge = factors(seed, "edge constants", _edge_names(network), 2, protocol.edge_spread)
    threshold, cooperativity = _USUAL[protocol.kinetics]
    return Constants(
        protocol.synthesis * by_gene[0],
        protocol.degradation * by_gene[1],
        (protocol.threshold or threshold) * by_edge[0],
        (protocol.cooperativity or cooperativity) * by_edge[1],
    )


def signed(network: Network, seed: int) -> Network:
    """Let each edge of unknown sign activate or inhibit, with equal chance."""
    unknown = np.flatnonzero(network.signs == 0)
    names, signs = _edge_names(network), network.signs.copy()
    own = streams(seed, "sign", (names[edge] for edge in unknown))
    signs[unknown] = [1 if rng.random() < 0.5 else -1 for rng in own]
    return replace(network, signs=signs)


def _edge_names(network: Network) -> list[tuple[str, str]]:
    pairs = zip(network.regulators.tolist(), network.targets.tolist(), strict=True)
    return [(str(network.genes[one]), str(network.genes[other])) for one, other in pairs]
