"""Networks."""

from typing import Any

import numpy as np
import pandas as pd

from grnbench.core.network import Network
from grnbench.formats.tables import read_table, write_table


def read_network(source: Any) -> Network:
    """Read a network."""
    frame = source if isinstance(source, pd.DataFrame) else read_table(source)
    codes, genes = pd.factorize(frame[["regulator", "target"]].to_numpy().ravel())
    signs = (
        frame["sign"].fillna(0).to_numpy(dtype=np.intp)
        if "sign" in frame
        else np.zeros(len(frame), np.intp)
    )
    return Network(tuple(genes), codes[::2], codes[1::2], signs)


def write_network(network: Network, path: Any) -> None:
    """Write a network."""
    genes = np.array(network.genes)
    write_table(
        pd.DataFrame(
            {
                "regulator": genes[network.regulators],
                "target": genes[network.targets],
                "sign": network.signs,
            }
        ),
        path,
    )
