"""How a whole study grows with ten times the genes, and with ten times the networks."""

import os
import sys
import tempfile
from pathlib import Path

from timing import cost_of, duration, show

GENES = """
collections:
  large: {{topology: barabasi-albert, genes: {genes}, edges: {edges}}}
simulation: {{series: 5}}
methods: [te, clr]
estimators: [ksg1]
keep_scores: false
"""

NETWORKS = """
extends: table1
collections:
  CenturyRND: {{networks: {century}}}
  CenturySF: {{networks: {century}}}
  CenturySW: {{networks: {century}}}
  JumboRND: {{networks: {jumbo}}}
  JumboSF: {{networks: {jumbo}}}
keep_scores: false
"""

HEADER = ["study", "planning", "CPU time", "peak memory"]


def measured(label: str, study: str) -> list[str]:
    """Plan a study, and then run it on two cores."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "study.yaml").write_text(study)
        command = [sys.executable, "-m", "grnbench", "run", "study.yaml", "--cores", 2]
        variables = {key: value for key, value in os.environ.items() if "_NUM_THREADS" not in key}
        planning = cost_of([*command, "--dry-run"], cwd=folder, env=variables)
        start = _children_seconds()
        run = cost_of(command, cwd=folder, env=variables)
    times = planning.seconds, _children_seconds() - start
    return [label, *map(duration, times), f"{run.gibibytes:.2f} GiB"]


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def more_genes() -> None:
    """Print the table for one network."""
    studies = ((f"{n:,} genes", GENES.format(genes=n, edges=2 * n)) for n in (1000, 10_000))
    show("`te` and `clr` with `ksg1`, 105 samples", HEADER, (measured(*each) for each in studies))


def more_networks() -> None:
    """Print the table for Table 1's study."""
    studies = ((f"{32 * n:,} networks", NETWORKS.format(century=10 * n, jumbo=n)) for n in (5, 50))
    show("Table 1's study", HEADER, (measured(*each) for each in studies))


def main() -> None:
    """Print the tables."""
    more_genes()
    more_networks()
