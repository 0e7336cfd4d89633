"""Turn a collection's settings into its networks."""

import numpy as np
from numpy.typing import ArrayLike

from grnbench.core.network import Network
from grnbench.core.seeds import derive
from grnbench.networks import mendes
from grnbench.networks.r250 import R250
from grnbench.networks.settings import Collection


def generate(collection: Collection, seed: int, name: str) -> list[Network]:
    """Draw the networks of the collection `name`, in a study whose seed is `seed`."""
    own = derive(seed, "collection", name) if collection.seed is None else collection.seed
    genes = tuple(f"G{number + 1}" for number in range(collection.genes))
    indices = range(collection.networks)
    if collection.construction == "mendes":
        numbers = R250(own)
        return [_network(genes, mendes.draw(collection, numbers)) for _ in indices]

    from grnbench.networks import textbook

    return [_network(genes, textbook.draw(collection, derive(own, index))) for index in indices]


def _network(genes: tuple[str, ...], edges: ArrayLike) -> Network:
    regulators, targets, signs = np.array(edges, dtype=np.intp).T.copy()
    return Network(genes, regulators, targets, signs)
