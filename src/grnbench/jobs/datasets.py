"""Read a batch of measured experiments, so that they take the same path as simulated ones."""

from dataclasses import replace

from grnbench.core.errors import collecting_notices
from grnbench.formats.archive import writing
from grnbench.formats.expression import read_experiment
from grnbench.jobs.support import Job, case_key
from grnbench.methods.driver import report_idle_genes
from grnbench.simulation.transform import transformed


def load_batch(job: Job, output: str) -> None:
    """Store each experiment under the study's own seed, as `grnbench infer --seed` would use."""
    with writing(output) as archive:
        for index, _ in job["networks"]:
            with collecting_notices() as notices:
                experiment = replace(read_experiment(**job["readings"][index]), seed=job["seed"])
                report_idle_genes(experiment)
            for number, protocol in enumerate(job["protocols"]):
                with collecting_notices() as more:
                    prepared = transformed(experiment, protocol["transform"])
                archive.add(case_key(index, number), prepared, notices=notices + more)
