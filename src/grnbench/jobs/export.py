"""Write simulated networks, their models and their experiments as plain files."""

from pathlib import Path

from grnbench.core.atomic import replacing
from grnbench.formats.archive import Archive
from grnbench.formats.expression import write_experiment
from grnbench.formats.networks import write_network
from grnbench.jobs.simulation import network_seed
from grnbench.jobs.support import Job, case_key
from grnbench.simulation.settings import Protocol
from grnbench.simulation.simulate import sbml


def export_batch(job: Job, networks: str, experiments: str, folder: Path) -> None:
    """Give each network a folder. Experiments are numbered if the study makes several."""
    with Archive(networks) as stored, Archive(experiments) as measured:
        for index, name in job["networks"]:
            network = stored.network(index)
            for suffix in ("tsv", "graphml", "sif"):
                write_network(network, folder / name / f"network.{suffix}")
            for number, protocol in enumerate(job["protocols"]):
                tag = f"-{number + 1}" if len(job["protocols"]) > 1 else ""
                experiment = measured.experiment(case_key(index, number))
                write_experiment(experiment, folder / name / f"expression{tag}.tsv")
                model = sbml(network, Protocol(**protocol), network_seed(job, name))
                with replacing(folder / name / f"model{tag}.xml") as scratch:
                    scratch.write_text(model, encoding="utf-8")
