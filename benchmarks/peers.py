"""Other measures and methods beside their usual implementations."""

import math
from collections.abc import Iterator
from functools import partial

import tools
from timing import VERSUS, normal_table, repeated, show, versus

import grnbench
from grnbench.methods.combination import Combination
from grnbench.methods.driver import run

MEASURES = {
    "dcor": ("dcor", 5, ((100, 300), (1_000, 40))),
    "mic": ("minepy", 2, ((100, 60), (1_000, 10))),
}
GENES = 1_000


def measures() -> Iterator[list[object]]:
    """Time a pair."""
    for name, (peer, target, sizes) in MEASURES.items():
        for samples, genes in sizes:
            table = normal_table(samples, genes)
            ours = repeated(partial(grnbench.infer, table, name, threads=1)) / math.comb(genes, 2)
            theirs = tools.python_peer(name, table.to_numpy().T)
            yield [f"`{name}`", peer, samples, genes, *versus(theirs, ours, target)]


def networks() -> Iterator[list[object]]:
    """Time a whole network. Both sides start from the same matrix of mutual information."""
    for samples in (100, 1_000):
        table = normal_table(samples, GENES)
        experiment = grnbench.Experiment(tuple(table.columns), table.to_numpy())
        mi = run(Combination.of("mi", "gaussian"), experiment)
        for name in ("aracne", "clr", "mrnet"):
            ours = repeated(partial(run, Combination.of(name, "gaussian"), experiment, [mi]))
            theirs = tools.parmigene(name, mi.values)
            yield [f"`{name}`", "parmigene", samples, GENES, *versus(theirs, ours, 2)]


def main() -> None:
    """Print the tables."""
    show("Networks from a matrix: CPU time a network", ["method", *VERSUS[1:]], networks(), text=2)
    show("Other measures: CPU time a pair", VERSUS, measures(), text=2)
